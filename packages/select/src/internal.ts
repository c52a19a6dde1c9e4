// For the other packages of Placement alone: any release may change these.
export { fitToMachine } from './fit-to-machine.js';

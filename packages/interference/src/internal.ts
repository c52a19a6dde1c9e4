// For the other packages of Placement alone: any release may change these.
export { noteMachine } from './known-machines.js';

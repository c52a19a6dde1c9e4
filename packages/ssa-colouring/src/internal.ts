// For the other packages of Placement alone: any release may change these.
export { DEFAULTS as SSA_COLOURING_DEFAULTS } from './options.js';

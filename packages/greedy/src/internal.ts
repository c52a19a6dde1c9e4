// For the other packages of Placement alone: any release may change these.
export { DEFAULTS as GREEDY_DEFAULTS } from './options.js';

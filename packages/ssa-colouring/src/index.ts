export { DEFAULTS as SSA_COLOURING_DEFAULTS, type SsaColouringOptions } from './options.js';
export { createSsaColouring, ssaColouring } from './ssa-colouring.js';

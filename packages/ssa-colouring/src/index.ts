export type { SsaColouringOptions } from './options.js';
export { createSsaColouring, ssaColouring } from './ssa-colouring.js';

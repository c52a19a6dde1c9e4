export { computeLiveness } from './liveness.js';
export { TraitIndex } from './trait-index.js';
export { RangeUnion } from './range-union.js';
export { BlockLiveness } from './block-liveness.js';
export { NextUses, type NextUsesOptions } from './next-uses.js';
export { peakPressure } from './pressure.js';

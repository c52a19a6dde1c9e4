export type { LoweredDefinition, LoweredFunction, LoweringOptions } from './passes/lowered-function.js';
export { scalarsOf, type StructPassing } from './passes/convention/struct-passing.js';
export { checkLoweringOptions } from './passes/check-options.js';
export { lower, lowerFunction } from './passes/lower-function.js';
export { frameAddressesOf } from './debug/frame-addresses.js';
export { operandOf } from './debug/places.js';
export type { Anchor, VariableTracker } from './debug/variable-tracker.js';

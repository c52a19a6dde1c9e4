export type { Anchor, VariableTracker } from './debug/variable-tracker.js';
export { scalarsOf, type StructPassing } from './passes/convention/struct-passing.js';
export { lower, lowerFunction } from './passes/lower-function.js';
export type { LoweredDefinition, LoweredFunction, LoweringOptions } from './passes/lowered-function.js';

export type { Anchor, Assignment, VariableTracker } from './debug/variable-tracker.js';
export { type Scalar, scalarsOf, type StructPassing } from './passes/convention/struct-passing.js';
export { lower, lowerFunction } from './passes/lower-function.js';
export type {
  LoweredDefinition,
  LoweredFunction,
  LoweringOptions,
  NativeIntrinsics,
} from './passes/lowered-function.js';

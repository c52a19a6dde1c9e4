export { callback, type Callback, type Returned } from './calls/callback.js';
export type {
  Argument,
  Arguments,
  CallSignature,
  Compiled,
  ParametersOf,
  Pointee,
  Received,
  Result,
  Results,
  ReturnOf,
  ValueType,
} from './calls/types.js';
export { jit, type JitOptions, type LoadOptions } from './jit.js';
export { readBytes, readString, writeBytes } from './memory.js';
export type { Imports, Program } from './program.js';
export { runMain } from './main/run-main.js';
export { forThisProcess, type Unit } from './unit.js';

export { type Callback, callback } from './calls/callback.js';
export type { Argument, CallSignature, Compiled, Result, ValueType } from './calls/types.js';
export { jit, type JitOptions } from './jit.js';
export { readBytes, readString, writeBytes } from './memory.js';
export type { Program } from './program.js';
export { runMain } from './main/run-main.js';
export { forThisProcess, type Unit } from './unit.js';

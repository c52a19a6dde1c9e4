/** The table of instructions. Each row has its spelling and then its encoding, in the notation of docs/project/encoding.md. */
export * from './atomics.js';
export * from './comparisons.js';
export * from './control.js';
export * from './conversions.js';
export * from './floats.js';
export * from './frame.js';
export * from './integers.js';
export * from './moves.js';
export * from './thread-local.js';

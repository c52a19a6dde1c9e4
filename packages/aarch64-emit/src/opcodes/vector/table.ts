export * from './arithmetic.js';
export * from './lists.js';
export * from './moves.js';

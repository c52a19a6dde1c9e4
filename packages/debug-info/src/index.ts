export { bindVariables, type BoundVariables } from './bind-variables.js';
export { describeFunction, type PrintedFunction } from './function-notes.js';

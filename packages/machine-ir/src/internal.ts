// For the other packages of Placement alone: any release may change these.
export { areSame } from './argument.js';
export { frameRuleOf } from './call-frame-lines.js';
export { checkCompacted } from './check/check-compacted.js';
export { checkFinished } from './check/check-finished.js';
export { dumpMachineFunction } from './dump.js';
export { encodeLine } from './encoding/encode-line.js';
export { LABEL, STACK_MAP, UNWINDS } from './opcode.js';

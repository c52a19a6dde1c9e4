// For the other packages of Placement alone: any release may change these.
export { bytesOfDebugType, typesWithin, underlyingType } from './debug/debug-types.js';
export { describeCalls } from './debug/describe-calls.js';
export { describeByOwnText } from './debug/own-debug-info.js';
export { checkFields, type Fields, optional } from './fields.js';
export { CANARY, FLOAT_OPERATORS, INTEGER_OPERATORS, isForFloats } from './instructions.js';
export { isLaneWise, isReduction } from './intrinsics.js';
export { typeOf } from './module.js';
export { isFloatBinary, OP_NAMED } from './ssa/ops.js';
export { toOperand } from './ssa/to-definition.js';
export { alignUp } from './structs.js';
export { declaration, DEFAULT_PRIORITY, isZeroItem, sizeOfItems, stringConstant } from './symbols.js';
export { utf8 } from './text/lexicon.js';
export { libgccMode, libmSuffix } from './types.js';
export { validateDebugInfo } from './validate/check-debug.js';
export { validateShape } from './validate/check-shape.js';

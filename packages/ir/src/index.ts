export type * from './assembly.js';
export { takesResult } from './assembly.js';
export type { AssemblyOptions, GivenOperand } from './builder/assembly.js';
export type { Label } from './builder/block-writer.js';
export type { DebugBuilder } from './builder/debug-builder.js';
export type { FunctionBuilder, Loop, PhiValue } from './builder/function-builder.js';
export { type FunctionAddress, ModuleBuilder, type UnwrittenFunction } from './builder/module-builder.js';
export type { SourceBuilder, SourceVariable, VariablePlace } from './builder/source-builder.js';
export type { Handler } from './builder/unwinding.js';
export type { Callee, Input, LocalValue, SignatureDescription, Value, Variable } from './builder/values.js';
export type * from './debug/debug-info.js';
export { locationAt } from './debug/debug-info.js';
export type * from './debug/debug-types.js';
export { bytesOfDebugType, typesWithin, underlyingType } from './debug/debug-types.js';
export { type CallTarget, callTargetOf, describeCalls } from './debug/describe-calls.js';
export { describeByOwnText, withOwnDebugInfo } from './debug/own-debug-info.js';
export { ModuleError } from './errors.js';
export { declaration, DEFAULT_PRIORITY, isZeroItem, sizeOfItems, stringConstant } from './symbols.js';
export { checkFields, type FieldKinds, type Fields, optional } from './fields.js';
export type * from './instructions.js';
export { FLOAT_OPERATORS, INTEGER_OPERATORS } from './instructions.js';
export { FLOAT_PREDICATES, INTEGER_PREDICATES } from './predicates.js';
export { ANY_LANE, ATOMIC_OPERATORS, CANARY, isAtomicAccess, isForFloats } from './instructions.js';
export {
  INTRINSICS,
  type IntrinsicName,
  isLaneWise,
  isReduction,
  type LaneWiseIntrinsic,
  type Reduction,
} from './intrinsics.js';
export { LIMITS } from './limits.js';
export type * from './module.js';
export { typeOf } from './module.js';
export type { NamedList } from './named-list.js';
export type * from './operands.js';
export { constantOfBits, float, floatValue, integer, isLocal, symbolAddress, vector } from './operands.js';
export type * from './predicates.js';
export type * from './signature.js';
export { byValue, CONVENTIONS, direct } from './signature.js';
export type * from './source.js';
export { conversionOf, Effect, isBinary, isCall, isConversion, isFloatBinary, isTerminator } from './ssa/ops.js';
export { Op, OP_NAMED, operatorOf, StepTrait } from './ssa/ops.js';
export { SsaFunction } from './ssa/ssa-function.js';
export { type SsaModule, type SsaSymbol, toModule, toSsaModule } from './ssa/ssa-module.js';
export type { StepId } from './ssa/step-table.js';
export { StepWriter } from './ssa/step-writer.js';
export { toDefinition, toOperand } from './ssa/to-definition.js';
export { toSsa } from './ssa/to-ssa.js';
export type { ArrayType, MemoryType, StructType } from './structs.js';
export { alignOf, array, offsetOf, sizeOf, struct } from './structs.js';
export type * from './types.js';
export { bitsOf, bytesOf, integerType, isFloat, isInteger, isWideFloat } from './types.js';
export { isVector, laneCountOf, laneTypeOf, vectorType, withLanesOf } from './types.js';
export type * from './vector-forms.js';
export { bitsOfLanes, lanesOfBits, splatOf, VECTOR_REGISTER } from './vector-forms.js';
export { utf8 } from './text/lexicon.js';
export { parseModule } from './text/parse-module.js';
export { printModule } from './text/print-module.js';
export { validateDebugInfo } from './validate/check-debug.js';
export { validateShape } from './validate/check-shape.js';
export { ModuleValidator, validateModule } from './validate/validate-module.js';

export { type AssemblyCode, type AssemblyOperand, type AssemblyPiece, takesResult } from './assembly.js';
export type { AssemblyOptions, GivenOperand } from './builder/assembly.js';
export type { Label } from './builder/block-writer.js';
export type { DebugBuilder, GlobalDescription, SubprogramDescription } from './builder/debug-builder.js';
export type { FunctionBuilder, Loop, PadOptions, PhiValue } from './builder/function-builder.js';
export type { AddressTerms, CallOptions, InstructionBuilder } from './builder/instruction-builder.js';
export { type FunctionAddress, ModuleBuilder, type UnwrittenFunction } from './builder/module-builder.js';
export type {
  DataOptions,
  DeclarationOptions,
  FunctionOptions,
  Items,
  ModuleOptions,
  SymbolOptions,
} from './builder/options.js';
export type { SourceBuilder, SourceVariable, VariableDescription, VariablePlace } from './builder/source-builder.js';
export type { Handler } from './builder/unwinding.js';
export type { Callee, Input, LocalValue, SignatureDescription, Value, Variable } from './builder/values.js';
export {
  type DebugBinding,
  type DebugBlock,
  type DebugFileId,
  type DebugGlobal,
  type DebugHome,
  type DebugInfo,
  type DebugLanguage,
  type DebugLocation,
  type DebugLocationId,
  type DebugMark,
  type DebugMemory,
  type DebugPiece,
  type DebugScope,
  type DebugScopeId,
  type DebugSubject,
  type DebugSubprogram,
  type DebugValue,
  type DebugVariable,
  type Declared,
  type FunctionDebugInfo,
  LANGUAGES,
  locationAt,
} from './debug/debug-info.js';
export {
  type DebugArrayType,
  type DebugBaseType,
  type DebugDerivedType,
  type DebugDimension,
  type DebugEnumType,
  type DebugFunctionType,
  type DebugMember,
  type DebugMethod,
  type DebugRecordType,
  type DebugType,
  type DebugTypedef,
  type DebugTypeId,
  type DebugVariableId,
  ENCODINGS,
  POINTERS,
  QUALIFIERS,
} from './debug/debug-types.js';
export { type CallTarget, callTargetOf } from './debug/describe-calls.js';
export type { UnitDescription } from './debug/empty-debug-info.js';
export { withOwnDebugInfo } from './debug/own-debug-info.js';
export { ModuleError } from './errors.js';
export {
  type Access,
  type Address,
  type Addressed,
  type Alloca,
  ANY_LANE,
  type Assembling,
  type Assembly,
  type AssemblyJump,
  ATOMIC_OPERATORS,
  type AtomicOperator,
  type AtomicUpdate,
  type Binary,
  type BinaryOperator,
  type Branch,
  type Call,
  type Calling,
  type Clause,
  type Compare,
  type CompareExchange,
  type Conversion,
  CONVERSIONS,
  type Convert,
  type Copy,
  type Fence,
  type IndirectJump,
  type Instruction,
  type Intrinsic,
  type Invoke,
  isAtomicAccess,
  type Jump,
  type LandingPad,
  type Load,
  OPERATORS,
  type Ordering,
  ORDERINGS,
  type Phi,
  type Positioned,
  type ReadRegister,
  type RegisterVector,
  type Reserve,
  type Resume,
  type Return,
  type Select,
  type Shuffle,
  type Store,
  type Switch,
  type TargetIntrinsic,
  type Terminator,
  type Unreachable,
  type WithResult,
  type WriteRegister,
} from './instructions.js';
export {
  type IntrinsicName,
  INTRINSICS,
  type IntrinsicShape,
  LANE_WISE,
  type LaneWiseIntrinsic,
  type Reduction,
  type TypeFamily,
  type TypePattern,
} from './intrinsics.js';
export { LIMITS } from './limits.js';
export type {
  Alias,
  Block,
  DataDefinition,
  DataItem,
  Declaration,
  DefinitionBase,
  FunctionDefinition,
  FunctionHeader,
  Hook,
  Linkage,
  Local,
  Module,
  ModuleSymbol,
  SectionGroup,
  StackGuard,
  SymbolBase,
  TargetName,
  ThreadModel,
  Visibility,
} from './module.js';
export type { NamedList } from './named-list.js';
export {
  type BlockAddress,
  type BlockId,
  type Constant,
  float,
  type FloatConstant,
  floatValue,
  integer,
  type IntegerConstant,
  isLocal,
  type LocalId,
  type Operand,
  type SsaOperand,
  symbolAddress,
  type SymbolAddress,
  type UndefinedConstant,
  vector,
  type VectorConstant,
} from './operands.js';
export {
  FLOAT_PREDICATES,
  type FloatPredicate,
  INTEGER_PREDICATES,
  type IntegerPredicate,
  type Predicate,
} from './predicates.js';
export {
  byValue,
  type Convention,
  CONVENTIONS,
  direct,
  type Passed,
  type Passing,
  type Signature,
} from './signature.js';
export type { Position, Source } from './source.js';
export type { OperandTable } from './ssa/operand-table.js';
export { conversionOf, Effect, isBinary, isCall, isConversion, Op, operatorOf, StepTrait } from './ssa/ops.js';
export { SsaFunction } from './ssa/ssa-function.js';
export { type AnyModule, type SsaModule, type SsaSymbol, toModule, toSsaModule } from './ssa/ssa-module.js';
export type { StepId, StepTable } from './ssa/step-table.js';
export { StepWriter } from './ssa/step-writer.js';
export { toDefinition } from './ssa/to-definition.js';
export { toSsa } from './ssa/to-ssa.js';
export {
  alignOf,
  array,
  type ArrayType,
  type MemoryType,
  offsetOf,
  sizeOf,
  struct,
  type StructType,
} from './structs.js';
export { parseModule } from './text/parse-module.js';
export { printModule } from './text/print-module.js';
export {
  bitsOf,
  bytesOf,
  FLOAT_TYPES,
  type FloatType,
  integerType,
  type IntegerType,
  isFloat,
  isInteger,
  isVector,
  isWideFloat,
  laneCountOf,
  type LaneType,
  laneTypeOf,
  type ScalarType,
  type Type,
  vectorType,
  type VectorType,
  type WideFloatType,
  withLanesOf,
} from './types.js';
export { ModuleValidator, validateModule } from './validate/validate-module.js';
export {
  type Arrangement,
  bitsOfLanes,
  lanesOfBits,
  splatOf,
  VECTOR_REGISTER,
  type VectorForm,
  type VectorOperation,
} from './vector-forms.js';

export {
  Allocation,
  type AllocationColumns,
  EditKind,
  type Gap,
  isSlot,
  type Location,
  NOWHERE,
  slotAt,
  slotLocation,
  type SpillArea,
  type Step,
  validateAllocation,
} from './allocation.js';
export {
  type Allocator,
  type AllocatorInput,
  type Hinter,
  type HinterInput,
  type Masks,
  validateAllocator,
  type Weigher,
  type WeigherInput,
} from './allocator.js';
export { firstAbove, groupBy, type Groups, toIntegers } from './columns.js';
export { type ControlFlow, EdgeSite } from './control-flow.js';
export { AllocationError, type AllocationFailure, ContractError, type Described } from './errors.js';
export { type FieldKinds, Fields, type Kind, type KindList } from './fields.js';
export type { Full } from './full-schema.js';
export { HintKind, Hints, type HintsColumns, validateHints } from './hints.js';
export {
  type BlockId,
  type ClassId,
  earlyPoint,
  type EdgeId,
  type EditId,
  type FrameObjectId,
  type GroupId,
  instructionAt,
  type InstructionId,
  latePoint,
  NONE,
  type OperandId,
  type Point,
  type RangeId,
  type RegisterId,
  type SegmentId,
  type SlotId,
  type SubsetId,
  type UnitId,
  type ValueId,
} from './ids.js';
export { type ContractJson, type Contracts, fromJson, toJson } from './json/json.js';
export { Liveness, type LivenessColumns, validateLiveness } from './liveness.js';
export type {
  ClassDescription,
  CompactSaves,
  MachineData,
  MachineDescription,
  RegisterSize,
} from './machine-description.js';
export { Machine, type RegisterClass, type Subset } from './machine.js';
export type { Occurrences } from './occurrences.js';
export { ownIntegers, withOwnMemory } from './own-memory.js';
export type { Part } from './part.js';
export {
  isRegister,
  type Place,
  Placement,
  PlacementBuilder,
  type PlacementColumns,
  placeOutsideRegisters,
  REMAT,
  STACK,
  validatePlacement,
} from './placement.js';
export { ProblemBuilder } from './problem-builder.js';
export {
  BindingKind,
  Constraint,
  InstructionTrait,
  type ProblemColumns,
  Role,
  UNLIMITED,
  ValueTrait,
} from './problem-columns.js';
export { Problem } from './problem.js';
export type { RareColumns } from './rare-columns.js';
export { Registers, type RegisterSet, type RegisterSetColumn } from './register-set.js';
export type { Register } from './registers.js';
export { type SetId, SetPool } from './set-pool.js';
export { doubled, newBytes, newIntegers, newReals } from './slabs.js';
export { type Cut, type SplitInput, type SplitMethod, validateCuts } from './split-method.js';
export { parseProblem, type ParseProblemOptions, type ProblemFile } from './text/parse-problem.js';
export { printProblem } from './text/print-problem.js';
export { validateProblem } from './validate-problem.js';
export { validateVariableLocations, VariableLocations, type VariableLocationsColumns } from './variable-locations.js';
export { validateWeights, Weights, type WeightsColumns } from './weights.js';
export { allocationSchema, allocatorSchema, hintsSchema, livenessSchema, machineSchema } from './schemas.js';
export { placementSchema, problemSchema, variableLocationsSchema, weightsSchema } from './schemas.js';

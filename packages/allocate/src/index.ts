export { allocate, type Allocated, allocationSteps } from './allocate.js';
export { allocateInSlots } from './allocate-in-slots.js';
export type { AllocateOptions, Phase } from './options.js';
export { countEdits, type EditCounts } from './count-edits.js';
export { editedValues } from './edited-values.js';
export { allocateRegisters } from './client/allocate-registers.js';
export type { Location, NoLocation, RegisterLocation, SlotLocation, SpillSlots } from './client/location.js';
export {
  type AllocationRequest,
  type Block,
  def,
  earlyDef,
  type InstructionDescription,
  type NamedConstraint,
} from './client/request.js';
export { group, type InstructionSet, lateUse, type Operand, type OperandConstraint, use } from './client/request.js';
export type { ConstraintFields, Membership, PartOfValue, Successor, ValueDescription } from './client/request.js';
export { type AllocatedCode, type AllocationResult, type EdgeBlock, type FailedAllocation } from './client/result.js';
export { INSERTED, type StackMap, type ValueRange } from './client/result.js';
export type { Steps } from './steps.js';
export { variableLocations } from './variable-locations.js';

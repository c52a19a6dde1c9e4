import { AllocationError, type ClassId, type InstructionId } from '@placement/contracts';
import type { RewriteInput } from './input.js';

/** For where another class would take a temporary slot. */
export function unspillable(
  { machine, problem }: RewriteInput,
  instruction: InstructionId,
  classId: ClassId,
  plight: string,
): AllocationError {
  const reason = `${plight}, but class ${machine.classes[classId].name} has no free register and cannot be spilled`;
  return new AllocationError('unspillable', problem, instruction, reason);
}

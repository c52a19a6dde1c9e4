import { type InstructionId, InstructionTrait, type RegisterId, Registers } from '@placement/contracts';
import { type RegisterSet, type ValueId, ValueTrait } from '@placement/contracts';
import { clearOf, unclobbered } from '../blocking.js';
import type { Rewriting } from '../rewriting.js';

/** The registers that could take such a value before the terminator, and keep it through that, beside the taken ones. */
export function outlasting(
  { input, occupancy }: Rewriting,
  terminator: InstructionId,
  value: ValueId,
  taken: Iterable<RegisterId>,
): RegisterSet {
  const { machine, problem } = input;
  const classId = problem.classOf(value);
  const is = (trait: InstructionTrait): boolean => problem.instructionIs(terminator, trait);
  const wantsSlots = is(InstructionTrait.Safepoint) && !is(InstructionTrait.MapsRegisters);
  if (wantsSlots && problem.valueIs(value, ValueTrait.Reference)) return Registers.none;
  let open = Registers.subtract(machine.classes[classId].allocatable, occupancy.across(terminator, classId));
  if (is(InstructionTrait.Call))
    open = Registers.subtract(open, machine.clobberedByCall(classId, problem.sizeOf(value)));
  for (const register of taken) open = clearOf(machine, open, classId, register);
  return unclobbered(input, open, classId, terminator);
}

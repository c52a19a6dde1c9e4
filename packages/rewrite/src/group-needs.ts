import {
  type GroupId,
  type InstructionId,
  InstructionTrait,
  type Machine,
  NONE,
  Registers,
} from '@placement/contracts';
import type { RewriteInput } from './input.js';
import { Need, NO_MEMBERS } from './need.js';

/** An instruction's needs, in the order of its operands, with one for each group in place of its members'. */
export function withGroups(input: RewriteInput, instruction: InstructionId, list: Need[], count: number): Need[] {
  const choices: Need[] = [];
  for (let index = 0; index < count;) {
    const group = input.problem.groupOf(list[index].governor);
    const choice = group === NONE ? list[index] : needOfGroup(input, instruction, group, list, index);
    choices.push(choice);
    index += choice.members === NO_MEMBERS ? 1 : choice.members.length;
  }
  return choices;
}

/** Keeps a group to the registers whose parts its members may still take. */
export function narrowGroup(machine: Machine, group: Need): void {
  for (const member of group.members) {
    if (member.registers === member.part?.members) continue;
    const wholes = machine.membersOf(group.classId, group.registers);
    group.registers = Registers.of(wholes.filter((whole) => Registers.has(member.registers, member.partOf(whole))));
  }
}

function needOfGroup(input: RewriteInput, at: InstructionId, group: GroupId, list: Need[], first: number): Need {
  const { machine, problem } = input;
  const need = new Need();
  need.classId = problem.classOfGroup(group);
  need.registers = problem.registersForGroup(machine, group);
  need.members = list.slice(first, first + problem.endMember(group) - problem.firstMember(group));
  for (const member of need.members) member.part = problem.memberPartOf(machine, member.governor);
  if (problem.clobberCount(at) > 0 || problem.instructionIs(at, InstructionTrait.Call)) narrowGroup(machine, need);
  need.slack = need.registerCount(machine) * 4;
  return need;
}

import { AllocationError, type InstructionId, NONE, type RegisterClass, Registers } from '@placement/contracts';
import type { RewriteInput } from './input.js';
import { EMPTY, type Need } from './need.js';

/** Says why no choice of locations meets an instruction's constraints, as simply as it can. */
export function unsatisfiable(input: RewriteInput, instruction: InstructionId, needs: Need[]): AllocationError {
  const reason =
    cornered(input, needs) ??
    overMemoryLimit(input, instruction, needs) ??
    input.machine.classes.map((entry) => shortage(input, entry, needs)).find((found) => found !== undefined) ??
    `no choice of registers meets the constraints of ${names(input, needs)} at once`;
  return new AllocationError('unsatisfiable', input.problem, instruction, reason);
}

function names({ problem }: RewriteInput, needs: Need[]): string {
  const values = needs.map((need) => (need.use === NONE ? need.defined : need.used));
  return values.map((value) => problem.describeValue(value)).join(', ');
}

function cornered(input: RewriteInput, needs: Need[]): string | undefined {
  const need = needs.find((entry) => Registers.isEmpty(entry.registers) && !entry.allowsMemory);
  if (need === undefined) return undefined;
  return Registers.isEmpty(input.problem.registersFor(input.machine, need.governor))
    ? `no register meets all the constraints of ${names(input, [need])}`
    : `it clobbers each register that ${names(input, [need])} may be in`;
}

function overMemoryLimit(input: RewriteInput, instruction: InstructionId, needs: Need[]): string | undefined {
  const inMemory = needs.filter((need) => Registers.isEmpty(need.registers) && !need.isState);
  const limit = input.problem.memoryLimitOf(instruction);
  if (inMemory.length <= limit) return undefined;
  return `it needs ${inMemory.length} operands in memory (${names(input, inMemory)}), but its limit is ${limit}`;
}

/** Looks for a set of registers that more needs are confined to, at one point, than it has members. */
function shortage(input: RewriteInput, registerClass: RegisterClass, needs: Need[]): string | undefined {
  const { machine } = input;
  const inRegisters = needs.filter(
    (need) => need.classId === registerClass.id && !need.allowsMemory && need.edge === NONE,
  );
  for (const set of new Set([...inRegisters.map((need) => need.registers), registerClass.allocatable])) {
    const confined = inRegisters.filter((need) => Registers.isEmpty(Registers.subtract(need.registers, set)));
    for (const point of ['early', 'late'] as const) {
      const distinct = new Map(confined.filter((need) => need[point] !== EMPTY).map((need) => [need[point], need]));
      if (distinct.size <= Registers.count(set)) continue;
      const wanted = `it needs ${distinct.size} registers of class ${registerClass.name} at once`;
      const members = machine.membersOf(registerClass.id, set).map((register) => machine.registers[register].name);
      const limit =
        set === registerClass.allocatable
          ? `machine \`${machine.name}\` has ${members.length}`
          : `they may take only ${members.join(', ')}`;
      return `${wanted} (${names(input, [...distinct.values()])}), but ${limit}`;
    }
  }
  return undefined;
}

/**
 * A wide class costs time, and most functions need few registers. So the Machine starts small, and the allocation starts
 * again on a larger one where the function outgrows it.
 */
import { type AllocatedCode, allocateRegisters, type AllocationRequest } from '@placement/allocate';
import type { FailedAllocation, InstructionDescription, InstructionSet } from '@placement/allocate';
import { ContractError, type Hinter, Hints, type Machine } from '@placement/contracts';
import { isRecord } from '@placement/contracts/internal';
import { growing, Outgrown, requireRoom } from './growing.js';
import { type ClassSizes, LEAST_REGISTERS, prefixOf, virtualMachine } from './virtual-machine.js';

const DECIDED_HERE = ['machine', 'allocator', 'hints', 'split'] as const;

/** An `AllocationRequest` that needs no Machine and no allocator, and may do without `spill` and `reload`. */
export interface FewestRequest<Instruction, Value> extends Omit<
  AllocationRequest<Instruction, Value>,
  'machine' | 'allocator' | 'hints' | 'split' | 'instructionSet'
> {
  /** By default `{ r: 8 }`. */
  readonly classes?: ClassSizes;
  readonly instructionSet: Omit<InstructionSet<Instruction, Value>, 'spill' | 'reload'> &
    Partial<Pick<InstructionSet<Instruction, Value>, 'spill' | 'reload'>>;
}

/** The allocated code, and how many registers it needs. */
export interface FewestCode<Instruction, Value> extends AllocatedCode<Instruction, Value> {
  /** For each class: each register that the code names has a `number` below this. */
  readonly registerCounts: Readonly<Record<string, number>>;
}

/** What `allocateFewest` gives. `ok` tells the code from a failure. */
export type FewestResult<Instruction, Value> = FewestCode<Instruction, Value> | FailedAllocation<Instruction>;

/** `allocateRegisters` with no Machine: there are as many registers as the function needs, and it uses as few as it can. */
export function allocateFewest<Instruction, Value>(
  request: FewestRequest<Instruction, Value>,
): FewestResult<Instruction, Value> {
  if (!isRecord(request)) return refusal('the request must be an object');
  const { classes = { r: 8 }, ...rest } = request;
  const surplus = DECIDED_HERE.find((key) => Reflect.get(request, key) !== undefined);
  if (surplus !== undefined) return refusal(`allocateFewest takes no \`${surplus}\``);
  if (!isRecord(classes)) return refusal('`classes` must be an object, such as { i32: 4, f64: 8 }');
  // Nothing is spilled, and a callback is looked for only when it is needed.
  const instructionSet = rest.instructionSet as InstructionSet<Instruction, Value>;
  for (let counts = Object.keys(classes).map(() => LEAST_REGISTERS); ;) {
    let machine: Machine;
    try {
      machine = virtualMachine(classes, counts);
    } catch (error) {
      if (error instanceof ContractError) return refusal(`\`classes\` makes an ${error.message}`);
      throw error;
    }
    try {
      const result = allocateRegisters({ ...rest, instructionSet, machine, allocator: growing, hints: noHints });
      if (result.ok) return { ...result, registerCounts: countRegisters(machine, result) };
      if (result.kind === 'invalid-problem' && result.instruction !== undefined) {
        const names = registersNamedIn(instructionSet.describe(result.instruction));
        requireRoom(
          machine,
          machine.classes.map(({ name }) => countToReach(prefixOf(name), names)),
        );
      }
      return result;
    } catch (error) {
      if (!(error instanceof Outgrown) || error.machine !== machine) throw error;
      counts = error.counts;
    }
  }
}

const noHints: Hinter = ({ problem }) => Hints.empty(problem);

/** The description may be malformed, since it is that of an instruction which was refused. */
function registersNamedIn<Value>(description: InstructionDescription<Value> | undefined): unknown[] {
  const { operands, clobbers } = description ?? {};
  const fixed = [operands ?? []].flat().map((operand) => Reflect.get(Object(operand?.constraint), 'fixed'));
  return [...fixed, clobbers].flat();
}

function countToReach(prefix: string, names: readonly unknown[]): number {
  const numbers = names.map((name) =>
    typeof name === 'string' && name.startsWith(prefix) ? name.slice(prefix.length) : '',
  );
  return numbers.reduce((most, digits) => (/^\d+$/.test(digits) ? Math.max(most, Number(digits) + 1) : most), 0);
}

function countRegisters(machine: Machine, code: AllocatedCode<unknown, unknown>): Record<string, number> {
  const counts = machine.classes.map(() => 0);
  const note = (register: number): void => {
    const { id, firstRegister } = machine.classes[machine.registers[register].classId];
    counts[id] = Math.max(counts[id], register - firstRegister + 1);
  };
  for (const name of code.clobbered) note(machine.registerNamed(name));
  for (const locations of code.operandLocations) {
    for (const location of locations) if (location.kind === 'register') note(location.index);
  }
  return Object.fromEntries(machine.classes.map(({ id, name }) => [name, counts[id]]));
}

function refusal(cause: string): FailedAllocation<never> {
  return { ok: false, kind: 'invalid-problem', instruction: undefined, origin: undefined, cause, message: cause };
}

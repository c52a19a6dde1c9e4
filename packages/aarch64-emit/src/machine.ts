/** A Machine for each convention and set of reserved registers. None allocates x16, x29 or x30. */
import { type ClassId, Machine, type MachineDescription, type RegisterId } from '@placement/contracts';
import type { Convention, FunctionHeader } from '@placement/ir';
import { AAPCS64, type Kept, keptUnder } from './conventions.js';
import { dwarfNumberOf, nameOf, registerNamed, STACK_POINTER, vs, xs, ZERO } from './registers.js';

/** Each has the name of the constraint by which inline assembly asks for it. */
const INTEGER_SUBSETS = { Uci: xs(8, 11), Ucj: xs(12, 15) };
const FLOAT_SUBSETS = { x: vs(0, 15), y: vs(0, 7) };

/** The class of four vector registers in a row. A shorter list, as `ld2` has, fills the start of one. */
export const RUN: ClassId = 2;

const NOTHING: readonly RegisterId[] = [];

/** A name that is no register's is left out, for the selector to refuse. */
export function reservedBy({ reservedRegisters }: FunctionHeader): readonly RegisterId[] {
  return reservedRegisters?.flatMap((name) => registerNamed(name) ?? []) ?? NOTHING;
}

function describeRuns(kept: Kept, reserved: readonly RegisterId[]): MachineDescription['classes'][number] {
  const runs = [...vs(16, 28), ...vs(0, 15)].map((first) => xs(first, first + 3));
  const named = (run: RegisterId[]): string => `${nameOf(run[0])}_${nameOf(run[3])}`;
  const savedIn = (run: RegisterId[]): number => run.filter((id) => kept.float.includes(id)).length;
  return {
    name: 'run',
    size: 64,
    registers: [
      // Lines name these two by the ids that follow the vector registers'.
      ...[STACK_POINTER, ZERO].map((id) => ({ name: nameOf(id) })),
      ...runs.map((run) => ({ name: named(run), madeOf: run.map(nameOf) })),
    ],
    order: runs
      .filter((run) => !run.some((id) => reserved.includes(id)))
      .sort((one, other) => savedIn(one) - savedIn(other))
      .map(named),
  };
}

function describeMachine(name: string, kept: Kept, reserved: readonly RegisterId[], hasRuns: boolean): Machine {
  const free = (ids: readonly RegisterId[]): string[] => ids.filter((id) => !reserved.includes(id)).map(nameOf);
  const described = (id: RegisterId) => ({ name: nameOf(id), dwarf: dwarfNumberOf(id) });
  const savedLast = (order: RegisterId[], saved: readonly RegisterId[]): string[] =>
    free(order.sort((one, other) => Number(saved.includes(one)) - Number(saved.includes(other))));
  const subsets = (byName: Record<string, RegisterId[]>) =>
    Object.entries(byName)
      .map(([code, ids]) => ({ name: code, registers: free(ids) }))
      .filter(({ registers }) => registers.length > 0);
  return new Machine({
    name,
    classes: [
      {
        name: 'int',
        size: 8,
        registers: xs(0, 30).map(described),
        order: savedLast([...xs(8, 15), 17, 18, ...xs(0, 7), ...xs(19, 28)], kept.integer),
        calleeSaved: free(kept.integer).map((register) => ({ register, size: 8 })),
        saves: 'paired',
        argumentStaging: free(AAPCS64.integer),
        scratchShared: free([15, 17, 18]),
        subsets: subsets(INTEGER_SUBSETS),
      },
      {
        name: 'float',
        size: 16,
        registers: vs(0, 31).map(described),
        order: savedLast([...vs(16, 31), ...vs(0, 15)], kept.float),
        calleeSaved: free(kept.float).map((register) => ({ register, size: kept.floatSize })),
        saves: 'paired',
        argumentStaging: free(AAPCS64.float),
        scratchShared: free(vs(29, 31)),
        subsets: subsets(FLOAT_SUBSETS),
      },
      ...(hasRuns ? [describeRuns(kept, reserved)] : []),
    ],
  });
}

const machines = new Map<string, Machine>();

/**
 * Each is made at its first use, to keep an import cheap. A subset's id depends on the reserved registers alone.
 * Registers that overlap slow allocation down, so only a function that needs runs gets them.
 */
export function machineFor(convention?: Convention, reserved = NOTHING, hasRuns = false): Machine {
  let name = convention === undefined ? 'aarch64' : `aarch64_${convention}`;
  for (let index = 0; index < reserved.length; index++) name += `_no_${nameOf(reserved[index])}`;
  if (hasRuns) name += '_runs';
  let machine = machines.get(name);
  if (machine === undefined)
    machines.set(name, (machine = describeMachine(name, keptUnder(convention), reserved, hasRuns)));
  return machine;
}

import { type Allocator, type AllocatorInput, isRegister, type Machine } from '@placement/contracts';
import { type Placement, type Problem, STACK } from '@placement/contracts';
import { peakPressure } from '@placement/liveness';
import { fewestRegisters } from './fewest-registers.js';
import { MOST_REGISTERS } from './virtual-machine.js';

export class Outgrown extends Error {
  constructor(
    readonly machine: Machine,
    readonly counts: number[],
  ) {
    super('the function needs a larger Machine');
  }
}

/** `wanted` is by class. At the largest size it lets the allocation go on, and fail if it must. */
export function requireRoom(machine: Machine, wanted: readonly number[]): void {
  const counts = machine.classes.map(({ id, order }) =>
    Math.min(MOST_REGISTERS, Math.max(order.length, 2 ** Math.ceil(Math.log2(wanted[id])))),
  );
  if (machine.classes.some(({ id, order }) => counts[id] > order.length)) throw new Outgrown(machine, counts);
}

/** `fewestRegisters`, which throws `Outgrown` where the Machine is too small. */
export const growing: Allocator = {
  ...fewestRegisters,
  place(input: AllocatorInput): Placement {
    const { machine, problem, liveness } = input;
    const spares = sparesForRewriter(machine, problem);
    const wanted = machine.classes.map(({ id }) => {
      const peaks = peakPressure(problem, liveness, (value) => Number(problem.classOf(value) === id));
      return peaks.reduce((most, peak) => Math.max(most, peak), 0) + spares[id];
    });
    requireRoom(machine, wanted);
    const placement = fewestRegisters.place(input);
    for (let value = 0; value < problem.valueCount; value++) {
      if (!liveness.isEverLive(value)) continue;
      const { id, firstRegister, order } = machine.classes[problem.classOf(value)];
      for (let segment = placement.firstSegment(value); segment < placement.endSegment(value); segment++) {
        const place = placement.placeOf(segment);
        const number = isRegister(place) ? place - firstRegister : place === STACK ? order.length : 0;
        wanted[id] = Math.max(wanted[id], number + 1 + spares[id]);
      }
    }
    requireRoom(machine, wanted);
    return placement;
  },
};

/** By class: room to stage each operand and to step round each clobber of one instruction, and to open a cycle. */
function sparesForRewriter(machine: Machine, problem: Problem): number[] {
  let widest = 0;
  for (let at = 0; at < problem.instructionCount; at++) {
    widest = Math.max(widest, problem.endOperand(at) - problem.firstOperand(at) + problem.clobberCount(at));
  }
  const used = new Set(problem.columns.valueClass);
  return machine.classes.map(({ id }) => (used.has(id) ? widest + 1 : 0));
}

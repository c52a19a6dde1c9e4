import { type AllocatorInput, NONE, type Place, ValueTrait } from '@placement/contracts';
import { startingHomes } from '@placement/hints';
import { RegisterMatrix } from '@placement/interference';
import { idsBetween, placeOfIdle } from './live-sets.js';

/** The homes that the search starts from: each value, heaviest first, takes the first register that is free. */
export function firstFit(input: AllocatorInput): Place[] {
  const { machine, problem, liveness, weights, masks } = input;
  const values = idsBetween(0, problem.valueCount);
  const start = startingHomes(input);
  const homes = values.map((value) => start.homeOf(value));
  const matrix = new RegisterMatrix(problem, liveness, machine);
  for (const value of values.sort((a, b) => weights.of(b) - weights.of(a))) {
    const { id, spillable } = machine.classes[problem.classOf(value)];
    if (!liveness.isEverLive(value)) homes[value] = placeOfIdle(problem, value);
    else if (spillable && !problem.valueIs(value, ValueTrait.MemoryBound)) {
      const register = machine.firstOf(id, matrix.freeAmong(masks.of(value), value));
      if (register !== NONE) matrix.assign((homes[value] = register), value);
    }
  }
  return homes;
}

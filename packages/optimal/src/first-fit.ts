import { type AllocatorInput, type Place, placeOutsideRegisters, Registers } from '@placement/contracts';
import { STACK, ValueTrait } from '@placement/contracts';
import { RegisterMatrix } from '@placement/interference';
import { idsBetween } from './live-sets.js';

/** The homes that the search starts from: each value, heaviest first, takes the first register that is free. */
export function firstFit({ machine, problem, liveness, weights, masks }: AllocatorInput): Place[] {
  const values = idsBetween(0, problem.valueCount);
  const homes = values.map(() => STACK);
  const matrix = new RegisterMatrix(problem, liveness);
  for (const value of values.sort((a, b) => weights.of(b) - weights.of(a))) {
    if (!liveness.isEverLive(value) || problem.valueIs(value, ValueTrait.MemoryBound)) continue;
    const { order } = machine.classes[problem.classOf(value)];
    const register = order.find((each) => Registers.has(masks.of(value), each) && matrix.isFree(each, value));
    homes[value] = register ?? placeOutsideRegisters(problem, value);
    if (register !== undefined) matrix.assign(register, value);
  }
  return homes;
}

import { type Liveness, type Place, type Problem, REMAT, STACK, type ValueId, ValueTrait } from '@placement/contracts';

/** By point: the values that are live there, in rising order. A pinned value needs no place, and is left out. */
export function liveSets(problem: Problem, liveness: Liveness): ValueId[][] {
  const live = Array.from({ length: problem.instructionCount * 2 }, (): ValueId[] => []);
  for (let value = 0; value < problem.valueCount; value++) {
    if (problem.valueIs(value, ValueTrait.Pinned)) continue;
    for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
      for (let point = liveness.from(range); point < liveness.to(range); point++) live[point].push(value);
    }
  }
  return live;
}

/** The one home of a value that is pinned, bound to memory or never live. */
export function placeOfIdle(problem: Problem, value: ValueId): Place {
  return problem.valueIs(value, ValueTrait.Pinned) ? REMAT : STACK;
}

export function idsBetween(first: number, end: number): number[] {
  return Array.from({ length: end - first }, (_, index) => first + index);
}

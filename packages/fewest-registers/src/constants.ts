import { NONE, type PlacementBuilder, REMAT, type ValueId, ValueTrait } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import { Timelines } from '@placement/interference';
import type { Colouring, Task } from './task.js';

/**
 * A class's constants keep registers only if all of them fit in those that are needed anyway. Otherwise each is repeated
 * where it is read, into a register that no other constant may then be holding.
 */
export function placeConstants(
  { input, budget, order }: Task,
  { lives, registers }: Colouring,
  homes: PlacementBuilder,
): void {
  const { machine, problem, liveness, masks } = input;
  const constants = between(0, problem.valueCount).filter(
    (value) => problem.valueIs(value, ValueTrait.Rematerialisable) && liveness.isEverLive(value),
  );
  if (constants.length === 0) return;
  const timelines = new Timelines(problem, machine);
  for (const value of order) {
    for (let run = lives.firstRange(value); run < lives.endRange(value); run++) {
      if (registers[run] === NONE) continue;
      budget.admit(registers[run]);
      timelines.of(problem.classOf(value)).take(registers[run], lives.from(run), lives.to(run));
    }
  }
  const runs = { from: liveness.columns.rangeFrom, to: liveness.columns.rangeTo };
  const bankOf = (value: ValueId): number => machine.classes[problem.classOf(value)].bank;
  const crowded = new Set<number>();
  for (const value of constants) {
    if (crowded.has(bankOf(value))) continue;
    const timeline = timelines.of(problem.classOf(value));
    const [first, end] = [liveness.firstRange(value), liveness.endRange(value)];
    const register = machine.firstOf(problem.classOf(value), timeline.freeOver(masks.of(value), runs, first, end));
    if (!budget.covers(register)) {
      crowded.add(bankOf(value));
      continue;
    }
    homes.setHome(value, register);
    for (let range = first; range < end; range++) timeline.take(register, runs.from[range], runs.to[range]);
  }
  for (const value of constants) if (crowded.has(bankOf(value))) homes.setHome(value, REMAT);
}

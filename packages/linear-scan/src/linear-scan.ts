import { type Allocator, type AllocatorInput, earlyPoint, groupBy, NONE, Registers } from '@placement/contracts';
import { newIntegers } from '@placement/contracts';
import type { Placement, RegisterSetColumn, ValueId } from '@placement/contracts';
import { RegisterChooser } from '@placement/hints';
import { GroupEvictions } from './group-evictions.js';
import { Tenants } from './tenants.js';

/**
 * Linear scan (Poletto and Sarkar 1999) over whole-function intervals.
 *
 * It never splits: a value has one home for its whole life, so no edge needs a move to reconcile two. Unlike the
 * paper's, an interval has holes, in which other values may use its register; and when no register is free, weights
 * decide who goes without, never the intervals' ends. An outer loop's index ends last, and is the worst one to lose.
 */
export const linearScan: Allocator = { name: 'linear-scan', leavesScratch: true, place };

function place(input: AllocatorInput): Placement {
  const chooser = new RegisterChooser(input);
  const tenants = new Tenants(input, chooser);
  const groups = chooser.lineup && new GroupEvictions(input, chooser, chooser.lineup, tenants);
  const homeless: ValueId[] = [];

  const values = byStart(input, chooser.pools);
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    const isPlaced = tenants.moveIn(value);
    let evicted = groups?.evictFor(value);
    if (evicted === undefined && isPlaced) continue;
    evicted ??= tenants.evictFor(value);
    if (!tenants.moveIn(value)) homeless.push(value);
    for (const other of evicted) if (!tenants.moveIn(other)) homeless.push(other);
  }

  // The value that kept one out may have been evicted since.
  homeless.sort((first, second) => chooser.spillCosts[second] - chooser.spillCosts[first]);
  for (const value of homeless) chooser.place(value);
  return chooser.homes.build();
}

/** The values that may take a register, in the order in which they become live. */
function byStart({ problem, liveness }: AllocatorInput, pools: RegisterSetColumn): Int32Array {
  const starts = newIntegers(problem.valueCount);
  for (let value = 0; value < problem.valueCount; value++) {
    starts[value] = Registers.isEmpty(pools[value]) ? NONE : liveness.from(liveness.firstRange(value));
  }
  return groupBy(starts, earlyPoint(problem.instructionCount)).items;
}

import { type AllocatorInput, earlyPoint, instructionAt, type Liveness } from '@placement/contracts';
import type { Point, Problem, ValueId } from '@placement/contracts';
import { Dominators, FlowGraph, graphOf } from '@placement/flow';
import { Budget } from './budget.js';
import { type EqualValues, findEqualValues } from './equal-values.js';
import { livesOfLeaders } from './lives.js';
import { findWishes, type Wishes } from './wishes.js';

/** All that the colourings of one function share. */
export interface Task extends EqualValues, Wishes {
  readonly input: AllocatorInput;
  readonly lives: Liveness;
  readonly budget: Budget;
  /** The leaders. One whose def dominates another's comes before it. */
  readonly order: readonly ValueId[];
}

/** A register, or `NONE`, for each range of `lives`. */
export interface Colouring {
  readonly lives: Liveness;
  readonly registers: Int32Array;
}

export function prepareTask(input: AllocatorInput): Task {
  const equal = findEqualValues(input);
  const lives = livesOfLeaders(input, equal.leaders);
  const wishes = findWishes(input, equal.leaders, lives);
  return { ...equal, ...wishes, input, lives, budget: new Budget(input, lives), order: inDominanceOrder(input, lives) };
}

/** Numbers the points anew, with the blocks in this order. */
export function pointsInOrder(problem: Problem, blocks: Iterable<number>): (point: Point) => number {
  const shifts = new Int32Array(problem.blockCount);
  let start = 0;
  for (const block of blocks) {
    shifts[block] = start - earlyPoint(problem.firstInstruction(block));
    start = shifts[block] + earlyPoint(problem.endInstruction(block));
  }
  return (point) => point + shifts[problem.flow.blockOf(instructionAt(point))];
}

function inDominanceOrder({ problem, liveness }: AllocatorInput, lives: Liveness): ValueId[] {
  const positionOf = pointsInOrder(problem, new Dominators(new FlowGraph(graphOf(problem))).treeOrder());
  const births = new Float64Array(problem.valueCount).fill(Infinity);
  const order: ValueId[] = [];
  for (let value = 0; value < problem.valueCount; value++) {
    if (!lives.isEverLive(value)) continue;
    order.push(value);
    // Joining may have hidden the def within a run, and a tie may have moved it forward.
    for (const source of [liveness, lives]) {
      for (let range = source.firstRange(value); range < source.endRange(value); range++) {
        births[value] = Math.min(births[value], positionOf(source.from(range)));
      }
    }
  }
  return order.sort((a, b) => births[a] - births[b]);
}

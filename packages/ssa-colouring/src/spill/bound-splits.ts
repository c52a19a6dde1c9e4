import { instructionAt, newBytes, newIntegers, type ValueId } from '@placement/contracts';
import type { Context } from '../context.js';
import type { Plan } from '../plan.js';

/** A value that lives in no more blocks than this for each of its stays costs the rewriter time in proportion to those. */
const BLOCKS_FOR_A_STAY = 64;
/** Passing a block is that much quicker than a step of a search. */
const BLOCKS_FOR_A_STEP = 8;

/**
 * The rewriter follows a split value through each block that it lives in, which is quadratic where N values wait on the
 * stack over N branches. Past a bound, a value that is seldom in a register is never in one.
 */
export function boundSplits(context: Context, { stays }: Plan): void {
  const { problem, noteFallback } = context.input;
  let blocksLeft = context.mostSteps * BLOCKS_FOR_A_STEP;
  if (problem.valueCount * problem.blockCount <= blocksLeft) return;
  const stayCounts = newIntegers(problem.valueCount);
  for (const stay of stays) if (!stay.isEmpty) stayCounts[stay.value]++;
  const staysOut = newBytes(problem.valueCount);
  for (let value = 0; value < problem.valueCount; value++) {
    const blocks = stayCounts[value] === 0 ? 0 : countBlocks(context, value);
    if (blocks > stayCounts[value] * BLOCKS_FOR_A_STAY && (blocksLeft -= blocks) < 0) staysOut[value] = 1;
  }
  if (blocksLeft >= 0) return;
  for (const stay of stays) if (staysOut[stay.value] === 1) stay.to = stay.from;
  noteFallback?.('too many values wait on the stack over too many blocks, so some are spilled whole');
}

function countBlocks({ input: { problem, liveness } }: Context, value: ValueId): number {
  let count = 0;
  for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
    const last = problem.flow.blockOf(instructionAt(liveness.to(range) - 1));
    count += last + 1 - problem.flow.blockOf(instructionAt(liveness.from(range)));
  }
  return count;
}

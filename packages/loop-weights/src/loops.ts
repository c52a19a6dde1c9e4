import type { Problem } from '@placement/contracts';
import { LoopForest } from '@placement/flow';

/** Both columns are by block. A loop is known by its header. */
export type Loops = Pick<LoopForest, 'depths' | 'enclosingHeader'>;

/** The Problem's loops, and how they nest. */
export function findLoops(problem: Problem): LoopForest {
  return new LoopForest(problem.flow, problem.blockCount);
}

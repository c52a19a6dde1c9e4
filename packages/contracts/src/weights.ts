import * as z from 'zod/mini';
import { boundsFault, INT32_END, lengthFault, magnitudeFault, requireFit } from './columns.js';
import type { BlockId, EdgeId, ValueId } from './ids.js';
import type { Problem } from './problem.js';
import { ColumnsCheck, integerColumn, realColumn, type ShapeOf } from './schema-check.js';

/** Weights as their constructor takes them: one column by value, and two by block. */
export type WeightsColumns = {
  valueWeight: Float64Array;
  blockLoopDepth: Int32Array;
  blockFrequency: Float64Array;
};

const columns = z.strictObject({
  valueWeight: realColumn,
  blockLoopDepth: integerColumn,
  blockFrequency: realColumn,
} satisfies ShapeOf<WeightsColumns>);

export const weightsCheck = new ColumnsCheck(
  columns,
  (data) =>
    lengthFault('blockFrequency', data.blockFrequency, data.blockLoopDepth.length) ??
    magnitudeFault('valueWeight', data.valueWeight) ??
    magnitudeFault('blockFrequency', data.blockFrequency) ??
    boundsFault('blockLoopDepth', data.blockLoopDepth, 0, INT32_END),
);

/** What it costs to keep each value out of a register, and how often each block runs. */
export class Weights {
  private readonly valueWeight: Float64Array;
  private readonly blockLoopDepth: Int32Array;
  private readonly blockFrequency: Float64Array;
  constructor(readonly columns: WeightsColumns) {
    this.valueWeight = columns.valueWeight;
    this.blockLoopDepth = columns.blockLoopDepth;
    this.blockFrequency = columns.blockFrequency;
  }

  /** What it costs to keep the value out of a register. */
  of(value: ValueId): number {
    return this.valueWeight[value];
  }

  loopDepthOf(block: BlockId): number {
    return this.blockLoopDepth[block];
  }

  /** The Problem's own frequency where it gives one, and else an estimate from the loop depth. */
  frequencyOf(block: BlockId): number {
    return this.blockFrequency[block];
  }

  /** An edge runs no more often than either of its ends. */
  edgeFrequency(problem: Problem, edge: EdgeId): number {
    return Math.min(this.frequencyOf(problem.flow.sourceOf(edge)), this.frequencyOf(problem.targetOf(edge)));
  }
}

/** Throws a `ContractError` unless the Weights are well formed, and have this Problem's values and blocks. */
export function validateWeights(problem: Problem, weights: Weights): void {
  const data = weightsCheck.require('Weights', weights.columns);
  requireFit('Weights', lengthFault('valueWeight', data.valueWeight, problem.valueCount));
  requireFit('Weights', lengthFault('blockLoopDepth', data.blockLoopDepth, problem.blockCount));
}

import type { AllocatorInput, Weights } from '@placement/contracts';
import { loopWeights } from '@placement/loop-weights';
import type { Bundle } from './piece.js';

/**
 * How `greedy` follows a weigher. It prices each operand by where it is, which one weight for a whole value can't tell
 * it. So it reads the given weights as a correction: a bundle that weighs twice what `loopWeights` would give it, beside
 * the others, counts double wherever it competes.
 */
export class Emphasis {
  private readonly given: Weights;
  private readonly usual: Weights;
  private readonly givenMean: number;
  private readonly usualMean: number;

  constructor(input: AllocatorInput) {
    this.given = input.weights;
    this.usual = input.usualWeights ?? loopWeights(input);
    const isUsual = this.given === this.usual;
    this.givenMean = isUsual ? 0 : meanOf(this.given.columns.valueWeight);
    this.usualMean = isUsual ? 0 : meanOf(this.usual.columns.valueWeight);
  }

  of(bundle: Bundle): number {
    return this.givenMean === 0 ? 1 : this.ratioOf(bundle);
  }

  private ratioOf(bundle: Bundle): number {
    if (bundle.emphasis !== undefined) return bundle.emphasis;
    let given = 0;
    let usual = 0;
    for (const value of bundle.values) {
      given += this.given.of(value) / this.givenMean;
      usual += this.usual.of(value) / this.usualMean;
    }
    return (bundle.emphasis = usual > 0 ? given / usual : 1);
  }
}

function meanOf(weights: Float64Array): number {
  return weights.reduce((mean, weight) => mean + weight / weights.length, 0);
}

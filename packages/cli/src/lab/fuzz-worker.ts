import { fuzz, type Strategy } from '@placement/lab';
import type { Counterexample } from '@placement/testing';
import type { PhaseNames } from '../build/phases.js';
import { loadStrategy } from '../plug-ins/load-strategy.js';
import { type Answer, answerWith } from '../system/across-threads.js';

export interface Batch {
  readonly names: PhaseNames;
  readonly seed: number;
  readonly count: number;
}

function serve(): (batch: Batch) => Promise<Answer<Counterexample | undefined>> {
  let strategy: Strategy | undefined;
  return ({ names, seed, count }) =>
    answerWith(async () => fuzz({ ...(strategy ??= await loadStrategy(names)), seed, count }));
}

export default serve();

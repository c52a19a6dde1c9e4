import { fuzz, type Strategy } from '@placement/lab';
import type { Counterexample, Feature } from '@placement/testing';
import type { PhaseNames } from '../build/phases.js';
import { loadStrategy } from '../plug-ins/load-strategy.js';
import { type Answer, answerWith } from '../system/across-threads.js';

export interface Batch {
  readonly names: PhaseNames;
  readonly seed: number;
  readonly count: number;
  readonly features: readonly Feature[];
}

function serve(): (batch: Batch) => Promise<Answer<Counterexample | undefined>> {
  let strategy: Strategy | undefined;
  return ({ names, ...search }) =>
    answerWith(async () => fuzz({ ...(strategy ??= await loadStrategy(names)), ...search }));
}

export default serve();

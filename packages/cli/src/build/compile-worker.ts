import { setTimeout } from 'node:timers/promises';
import { getEnvironmentData } from 'node:worker_threads';
import { type Batch, type CompiledBatch, type CompileOptions, createBatchCompiler } from '@placement/compiler';
import type { TargetName } from '@placement/ir';
import { type Answer, answerWith } from '../system/across-threads.js';
import { type PhaseNames, withPhases } from './phases.js';
import { moduleOf, type Reading } from './reading.js';

/** What a worker starts with. It reads the module and loads the named phases for itself. */
export interface Assignment extends Pick<CompileOptions, 'profile' | 'debugInfo' | 'homes'> {
  readonly reading: Reading;
  readonly target: TargetName;
  readonly names: PhaseNames | undefined;
}

async function load({ reading, names, ...options }: Assignment): Promise<(batch: Batch) => CompiledBatch> {
  const { allocator, weights, split } = await withPhases({ ...names, profile: options.profile });
  const clock = () => performance.now();
  return createBatchCompiler(moduleOf(reading), { ...options, allocator, weights, split, clock });
}

function serve(): (batch: Batch) => Promise<Answer<CompiledBatch>> {
  let compiler: ReturnType<typeof load> | undefined;
  return (batch) =>
    answerWith(async () => {
      const compiled = (await (compiler ??= load(getEnvironmentData('assignment') as Assignment)))(batch);
      // An idle worker runs no timer, so what a plug-in throws from one would be lost.
      await setTimeout();
      return compiled;
    });
}

export default serve();

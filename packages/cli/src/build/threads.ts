import { availableParallelism } from 'node:os';
import { setEnvironmentData } from 'node:worker_threads';
import type { CompileOptions, Workers } from '@placement/compiler';
import type { AnyModule } from '@placement/ir';
import { Tinypool } from 'tinypool';
import { valueOf } from '../system/across-threads.js';
import type { Assignment } from './compile-worker.js';

export type InParallel<Result> = (module: AnyModule, options: CompileOptions, workers: Workers) => Promise<Result>;

/** This thread is one of the jobs. */
export async function compileOnThreads<Result>(
  compileInParallel: InParallel<Result>,
  module: AnyModule,
  options: CompileOptions,
  jobs: number,
  assignment: Assignment,
): Promise<Result> {
  const count = Math.min(jobs - 1, availableParallelism());
  setEnvironmentData('assignment', assignment);
  let pool: Tinypool | undefined;
  const startPool = () =>
    new Tinypool({
      filename: new URL('./compile-worker.js', import.meta.url).href,
      minThreads: count,
      maxThreads: count,
      // This thread is too busy to hand out the next batch when a worker is ready for it.
      concurrentTasksPerWorker: Infinity,
    });
  try {
    // The process's CPU time would count the other threads too.
    const timed = { ...options, clock: () => performance.now() };
    return await compileInParallel(module, timed, {
      count,
      compile: (batch) => valueOf((pool ??= startPool()).run(batch)),
    });
  } finally {
    await pool?.destroy();
  }
}

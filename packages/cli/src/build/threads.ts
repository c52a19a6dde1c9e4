import { availableParallelism } from 'node:os';
import { setEnvironmentData } from 'node:worker_threads';
import { type Compilation, compileInParallel, type CompileOptions } from '@placement/compiler';
import { Tinypool } from 'tinypool';
import { valueOf } from '../system/across-threads.js';
import type { Assignment } from './compile-worker.js';
import type { AnyModule } from './reading.js';

/** This thread is one of the jobs. */
export async function compileOnThreads(
  module: AnyModule,
  options: CompileOptions,
  jobs: number,
  assignment: Assignment,
): Promise<Compilation> {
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

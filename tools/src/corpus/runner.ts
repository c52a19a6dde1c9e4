import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { Tinypool } from 'tinypool';
import type { Task } from '../corpus-worker.js';
import { Failure } from '../system/commands.js';
import { requirePackages } from '../system/debian.js';
import { TOOLCHAIN_PACKAGES } from '../system/toolchain.js';
import { describeChoice } from './configurations.js';
import { type Job, objectChecksOf, planJobs, type Selection, SUITES, unknownPrograms } from './plan.js';
import { Report, type Totals } from './report.js';
import type { Verdict } from './suite.js';

const WORKER = 'tools/dist/bundle/corpus-worker.js';
export const DEFAULT_TIME_LIMIT = 600;

export interface RunOptions {
  readonly jobs?: number;
  readonly fresh?: boolean;
  readonly prepare?: boolean;
  /** Seconds for one job, compiling included. */
  readonly timeLimit?: number;
  /** Start no more jobs after this many failures. */
  readonly bail?: number;
}

/** Installs and downloads what the jobs need. */
export function setUp(jobs: readonly Job[]): void {
  const suites = SUITES.filter(({ name }) => jobs.some(({ suite }) => suite === name));
  requirePackages([...TOOLCHAIN_PACKAGES, ...suites.flatMap(({ packages }) => packages)]);
  for (const suite of suites) suite.fetch?.();
}

export function selectJobs(selection: Selection): Job[] {
  const jobs = planJobs(selection);
  const unknown = unknownPrograms(selection, jobs);
  if (unknown.length > 0) throw new Failure(`no program named ${unknown.join(' or ')} fits the other filters`);
  if (jobs.length === 0) throw new Failure('no program fits the filters');
  return jobs;
}

/** A worker that hangs or dies fails its job, and the pool replaces it. */
async function runJob(
  pool: Tinypool,
  job: Job,
  checksObjects: readonly boolean[],
  options: RunOptions,
): Promise<Verdict[]> {
  const { fresh = false, prepare = false, timeLimit = DEFAULT_TIME_LIMIT } = options;
  const task: Task = { job, checksObjects, fresh, prepareOnly: prepare };
  const signal = AbortSignal.timeout(timeLimit * 1000);
  try {
    return await pool.run(task, { signal });
  } catch (error) {
    const message = signal.aborted ? `the job ran past its limit of ${timeLimit} s` : `the worker died: ${error}`;
    return job.configurations.map(() => ({ kind: 'failed', message }));
  }
}

export async function runCorpus(selection: Selection, options: RunOptions = {}): Promise<Totals> {
  const jobs = selectJobs(selection);
  setUp(jobs);
  const planned = jobs.flatMap((job) => job.configurations);
  console.log(
    `${options.prepare ? 'Preparing' : 'Running'} ${planned.length} corpus tests: ${describeChoice(selection, planned)}`,
  );

  const workers = Math.min(options.jobs ?? availableParallelism(), jobs.length);
  const pool = new Tinypool({
    filename: resolve(WORKER),
    runtime: 'child_process',
    minThreads: workers,
    maxThreads: workers,
    execArgv: ['--enable-source-maps'],
    env: { PATH: process.env.PATH ?? '' },
  });
  // The pool reports here a worker that dies between jobs, and starts another.
  pool.on('error', (error: unknown) => console.error('A worker died:', error));
  const report = new Report(planned.length);
  const waiting = jobs.entries();
  const objectChecks = objectChecksOf(jobs, selection);
  // One job a worker at a time, so that a time limit never counts time in the queue.
  const feedWorker = async (): Promise<void> => {
    for (const [turn, job] of waiting) {
      const verdicts = await runJob(pool, job, objectChecks[turn], options);
      verdicts.forEach((verdict, index) =>
        report.record(job, job.configurations[index], verdict, objectChecks[turn][index]),
      );
      if (report.totals.failed >= (options.bail ?? Infinity)) return;
    }
  };
  await Promise.all(Array.from({ length: workers }, feedWorker));
  await pool.destroy();
  report.summarise();
  return report.totals;
}

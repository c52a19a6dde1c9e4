import { fuzz } from '@placement/lab';
import { ALL_FEATURES, type Counterexample, type Feature } from '@placement/testing';
import { Tinypool } from 'tinypool';
import type { PhaseNames } from '../build/phases.js';
import { Failure, wrongUsage } from '../failure.js';
import { loadStrategy } from '../plug-ins/load-strategy.js';
import { commandLine, saveProblemText } from '../plug-ins/save-failure.js';
import { valueOf } from '../system/across-threads.js';
import { print } from '../system/print.js';
import type { Batch } from './fuzz-worker.js';
import { Progress } from '../system/progress.js';
import { counted, figure } from './wording.js';

const BATCH_SIZE = 50;
/** So that no thread idles while the oldest batch is awaited. */
const BATCHES_AHEAD_FOR_A_JOB = 4;

export interface FuzzRequest extends PhaseNames {
  readonly seed: number;
  readonly count: number;
  readonly jobs: number;
  /** Their names with commas between, or `none`. */
  readonly features?: string;
}

type Outcome = Promise<Counterexample | undefined>;

export async function fuzzStrategy({ seed, count, jobs, features: listed, ...names }: FuzzRequest): Promise<void> {
  const features = featuresOf(listed);
  const strategy = await loadStrategy(names);
  const filename = new URL('./fuzz-worker.js', import.meta.url).href;
  const pool = jobs === 1 ? undefined : new Tinypool({ filename, minThreads: 1, maxThreads: jobs });
  const run = async (batch: Batch): Outcome =>
    pool ? valueOf(pool.run(batch)) : fuzz({ ...strategy, seed: batch.seed, count: batch.count, features });
  const progress = new Progress();
  try {
    const ahead = pool === undefined ? 1 : jobs * BATCHES_AHEAD_FOR_A_JOB;
    const show = (passed: number) => progress.show(`${figure(passed)} of ${counted(count, 'case')} passed`);
    const found = await firstFailure({ names, seed, count, features }, run, ahead, show);
    if (found !== undefined) throw new Failure(report(found, names, listed));
  } finally {
    progress.clear();
    await pool?.destroy();
  }
  print(`${counted(count, 'case')} passed, with the seeds ${seed} to ${seed + count - 1}\n`);
}

function featuresOf(listed: string | undefined): readonly Feature[] {
  if (listed === undefined) return ALL_FEATURES;
  return (listed === 'none' ? [] : listed.split(',')).map((name) => {
    const feature = ALL_FEATURES.find((each) => each === name.trim());
    if (feature === undefined)
      throw wrongUsage(`there is no feature \`${name}\`; give none, or some of ${ALL_FEATURES.join(', ')}`);
    return feature;
  });
}

/** Reads the batches' outcomes in order, so that the result doesn't depend on the number of threads. */
async function firstFailure(
  { names, seed, count, features }: Batch,
  run: (batch: Batch) => Outcome,
  ahead: number,
  show: (passed: number) => void,
): Outcome {
  const running: Outcome[] = [];
  for (let started = 0, passed = 0; passed < count; passed += BATCH_SIZE) {
    show(passed);
    for (; started < count && running.length < ahead; started += BATCH_SIZE) {
      const outcome = run({ names, features, seed: seed + started, count: Math.min(BATCH_SIZE, count - started) });
      // Those that are still running after a failure are cancelled, and nobody waits for them.
      outcome.catch(() => undefined);
      running.push(outcome);
    }
    const found = await running.shift();
    if (found !== undefined) return found;
  }
  return undefined;
}

function report({ seed, fault, text }: Counterexample, names: PhaseNames, listed: string | undefined): string {
  const features = listed === undefined ? [] : ['--features', listed];
  return [
    `The case of seed ${seed} fails. Reduced, it is:\n\n${text}`,
    `${fault}\n`,
    saveProblemText(`fuzz${seed}`, text, names),
    `To repeat the search:\n  ${commandLine(['fuzz', '--seed', String(seed), '--count', '1', ...features], names)}`,
  ].join('\n');
}

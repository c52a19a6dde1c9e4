/** A long-lived process of the corpus runner, so that the compiler stays warm from one program to the next. */
import { type Job, SUITES } from './corpus/plan.js';
import type { Trial, TrialOptions, Verdict } from './corpus/suite.js';
import { describeError } from './corpus/trial.js';

const cases = SUITES.flatMap((suite) => suite.cases().map((each) => ({ suite: suite.name, ...each })));

export interface Task extends Pick<TrialOptions, 'fresh'> {
  readonly job: Job;
  /** By configuration. */
  readonly checksObjects: readonly boolean[];
  readonly prepareOnly: boolean;
}

function prepare({ suite, program, variant, target }: Job): Trial {
  const found = cases.find((each) => each.program === program && each.variant === variant && each.suite === suite);
  if (found === undefined) throw new Error(`${suite} has lost ${program} since the run began`);
  return found.prepare(target);
}

/** Returns a verdict for each of the job's configurations. */
export default function runTask(task: Task): Verdict[] {
  let trial: Trial | undefined;
  return task.job.configurations.map((configuration, index) => {
    try {
      trial ??= prepare(task.job);
      const options = { fresh: task.fresh, checksObject: task.checksObjects[index] };
      return task.prepareOnly ? { kind: 'passed', remembered: false } : trial(configuration, options);
    } catch (error) {
      return { kind: 'failed', message: describeError(error) };
    }
  });
}

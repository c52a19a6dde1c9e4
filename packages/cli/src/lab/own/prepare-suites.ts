import type { RunCounts, Subject } from '@placement/lab';
import { wrongUsage } from '../../failure.js';
import { splitWords } from '../../system/response-files.js';
import { checkHost, type CompareRequest, programWordsOf, selectionOf } from '../compare-request.js';
import { readSuite, runnable, type Suite } from '../read-suite.js';
import { countPaths } from '../running/count-paths.js';
import type { Behaviour } from '../running/executable.js';
import { selectFunctions } from '../select-functions.js';
import type { Show } from '../way.js';

export interface PreparedSuite extends Suite {
  /** The subjects to compare, with their counts under `--count`. */
  readonly chosen: readonly Subject[];
  /** Of the counted run. */
  readonly behaviour?: Behaviour;
  /** By the function's name. */
  readonly training?: ReadonlyMap<string, RunCounts>;
}

/** Reads and checks each file, and then makes the runs that no allocator has a say in. */
export function prepareSuites(
  files: readonly string[],
  request: CompareRequest,
  trains: boolean,
  show: Show,
): PreparedSuite[] {
  const { count, execute, time, args, trainArgs } = request;
  const onHost = execute ? '--execute' : time === undefined ? undefined : '--time';
  const runner = onHost ?? (count ? '--count' : trains ? 'frequencies=measured' : undefined);
  if (trainArgs !== undefined && !trains) throw wrongUsage('--train-args needs an allocator with measured frequencies');
  if (args !== undefined && runner === undefined) throw wrongUsage('--args needs a run: --count, --execute or --time');
  const suites = files.map((file) => {
    show(`reading ${file}`);
    const suite = readSuite(file, request);
    if (runner === undefined) return suite;
    const { target } = runnable(suite, runner).program;
    if (onHost !== undefined) checkHost(onHost, file, target);
    return suite;
  });
  return suites.map((suite) => {
    const countWith = (doing: string, words: readonly string[]) => {
      show(`${doing} ${suite.file}`);
      return countPaths(runnable(suite, '--count'), words);
    };
    const run = count ? countWith('counting a run of', programWordsOf(request)) : undefined;
    const reused = trainArgs === undefined ? run : undefined;
    const training = trains ? (reused ?? countWith('training on', splitWords(trainArgs ?? args ?? ''))) : undefined;
    const { subjects } = selectFunctions(suite, selectionOf(request));
    return {
      ...suite,
      chosen: subjects.map((subject) => ({ ...subject, counts: run?.functions.get(subject.problem.name) })),
      behaviour: run && { status: run.status, outputSha256: run.outputSha256 },
      training: training?.functions,
    };
  });
}

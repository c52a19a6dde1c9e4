/** One run of a program of our own back end, which tells how often each block and edge of its Problems ran. */
import { compile } from '@placement/compiler';
import type { RunCounts } from '@placement/lab';
import { Failure } from '../../failure.js';
import type { Runnable } from '../read-suite.js';
import { driverFor, RunFailure } from './executable.js';
import { type CountedRun, runWithCounters } from './run-with-counters.js';

const MARK = /^\t\/\* count (\d+) \*\/$/;

export interface PathCounts extends Omit<CountedRun, 'counts'> {
  /** By the function's name. */
  readonly functions: ReadonlyMap<string, RunCounts>;
}

/** The suite has all of the file's functions. */
export function countPaths({ file, subjects, program }: Runnable, words: readonly string[]): PathCounts {
  const { module, target } = program;
  const lines = Buffer.from(compile(module, { target, marksCounts: true }).assembly)
    .toString('latin1')
    .split('\n');
  const marks = lines.flatMap((text, line) => {
    const place = MARK.exec(text)?.[1];
    return place === undefined ? [] : { line, place: Number(place) };
  });
  try {
    const counted = marks.map(({ line }) => line);
    const { counts, ...behaviour } = runWithCounters(lines, counted, { target, driver: driverFor(file) }, words);
    let next = 0;
    const functions = subjects.map(({ problem: { name, blockCount, edgeCount, instructionCount } }) => {
      const runs = new Float64Array(blockCount + edgeCount + instructionCount);
      // Each function's marks start with that of its entry, block 0.
      do runs[marks[next].place] = counts[next];
      while (++next < marks.length && marks[next].place !== 0);
      const [blocks, edges] = [runs.subarray(0, blockCount), runs.subarray(blockCount, blockCount + edgeCount)];
      return [name, { blocks, edges, returns: runs.subarray(blockCount + edgeCount) }] as const;
    });
    return { ...behaviour, functions: new Map(functions) };
  } catch (error) {
    throw error instanceof RunFailure ? new Failure(`${file}: ${error.message}`) : error;
  }
}

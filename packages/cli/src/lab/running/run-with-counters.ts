import { closeSync, openSync, readFileSync } from 'node:fs';
import { Scratch } from '../../system/scratch.js';
import { startOf } from '../../system/tools.js';
import { DIALECTS } from './dialects.js';
import { type Behaviour, link, run, RunFailure, type Toolchain } from './executable.js';
import { instrument, readCounts, RUNTIME } from './instrument.js';

export interface CountedRun extends Behaviour {
  /** By counter. */
  readonly counts: readonly number[];
}

/** Runs the assembly as a whole program, with a counter before each of the `counted` lines. Its bytes are Latin-1. */
export function runWithCounters(
  lines: readonly string[],
  counted: readonly number[],
  toolchain: Toolchain,
  programWords: readonly string[],
): CountedRun {
  const { target } = toolchain;
  const scratch = new Scratch();
  try {
    const executable = link(instrument(lines, counted, DIALECTS[target]), toolchain, scratch, RUNTIME);
    const { tool, words } = startOf(executable, target);
    const file = scratch.pathFor('counts');
    const descriptor = openSync(file, 'w+');
    try {
      const { status, outputSha256 } = run(tool, [...words, ...programWords], descriptor);
      const counts = readCounts(counted.length, readFileSync(file));
      if (typeof counts === 'string') throw new RunFailure(counts);
      return { status, outputSha256, counts };
    } finally {
      closeSync(descriptor);
    }
  } finally {
    scratch.remove();
  }
}

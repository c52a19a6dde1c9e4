/** What a whole process costs, by GNU `time`, and what a piece of work costs this one. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inScratchDirectory } from '../system/cache.js';
import { type Command, run } from '../system/commands.js';
import { median } from './table.js';

export interface Usage {
  /** User and system CPU time, over all threads. */
  readonly seconds: number;
  readonly wallSeconds: number;
  readonly megabytes: number;
}

/** Makes a command, given a file that it may write. */
export type Job = (output: string) => Command;

/** This variable makes Node read certificates at each start, which takes longer than all the rest of it. */
const PLAIN_START = ['env', '-u', 'NODE_EXTRA_CA_CERTS'] as const;

function usageOf(job: Job): Usage {
  return inScratchDirectory((directory) => {
    const report = join(directory, 'usage');
    // GNU time counts in hundredths of a second, which is too coarse for Node's start.
    const start = performance.now();
    run([...PLAIN_START, '/usr/bin/time', '-f', '%U %S %M', '-o', report, ...job(join(directory, 'out.s'))]);
    const wallSeconds = (performance.now() - start) / 1000;
    const [user, system, kibibytes] = readFileSync(report, 'utf8').split(' ').map(Number);
    return { seconds: user + system, wallSeconds, megabytes: (kibibytes * 1024) / 1e6 };
  });
}

/** Each job's medians. The jobs take turns, so that a slow spell of the machine falls on them all. */
export function medianUsages(jobs: readonly Job[], repeats: number): Usage[] {
  const rounds = Array.from({ length: repeats }, () => jobs.map(usageOf));
  return jobs.map((_, index) => {
    const medianOf = (figure: keyof Usage) => median(rounds.map((round) => round[index][figure]));
    return { seconds: medianOf('seconds'), wallSeconds: medianOf('wallSeconds'), megabytes: medianOf('megabytes') };
  });
}

/** The user and system CPU time that this process spends on the work, over all its threads. */
export function cpuMilliseconds(work: () => void): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** How long a user waits: for a tiny program, and for a large one on one thread and on two. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inScratchDirectory } from '../system/cache.js';
import { announce, type Benchmark, commandOf } from './compilers.js';
import { decimal, markdownTable, programTable, ratioColumn, whole } from './table.js';
import { type Job, medianUsages } from './usage.js';

const TEN_LINES = `define i64 @sum(i64 %count) {
entry:
  br label %loop
loop:
  %left = phi i64 [ %count, %entry ], [ %next, %loop ]
  %next = lshr i64 %left, 1
  %more = icmp ugt i64 %next, 9
  br i1 %more, label %loop, label %done
done: ret i64 %next
}
`;
/** A start is short, so it needs more rounds than a compile. */
const STARTS_FOR_A_REPEAT = 33;

function startTable(repeats: number): string {
  announce('start-up');
  const rounds = repeats * STARTS_FOR_A_REPEAT;
  const [ours, node] = inScratchDirectory((directory) => {
    const input = join(directory, 'ten-lines.ll');
    writeFileSync(input, TEN_LINES);
    const jobs: Job[] = [(output) => commandOf('release', input, output), () => [process.execPath, '-e', '0']];
    return medianUsages(jobs, rounds).map(({ wallSeconds }) => wallSeconds * 1000);
  });
  const table = markdownTable(['ten lines', 'node -e 0', 'ratio'], [[whole(ours), whole(node), decimal(ours / node)]]);
  return `Wall milliseconds to compile a tiny program, median of ${rounds}\n\n${table}`;
}

function jobsTable(benchmarks: readonly Benchmark[], repeats: number): string {
  const rows = benchmarks.map(({ program, input }) => {
    announce(`--jobs on ${program}`);
    const jobs = ['1', '2'].map((count): Job => (output) => [...commandOf('O3', input, output), '--jobs', count]);
    const [one, two] = medianUsages(jobs, repeats).map(({ wallSeconds }) => wallSeconds);
    return { program, one, two };
  });
  return programTable(`Wall seconds under O3, median of ${repeats}`, rows, [
    { heading: 'one job', value: ({ one }) => one, format: decimal },
    { heading: 'two jobs', value: ({ two }) => two, format: decimal },
    ratioColumn('two / one', ({ one, two }) => two / one),
  ]);
}

export function latencyTables(benchmarks: readonly Benchmark[], repeats: number): string[] {
  return [startTable(repeats), jobsTable(benchmarks, repeats)];
}

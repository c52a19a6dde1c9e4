/** Our time by phase, and allocation alone beside llc's. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { inScratchDirectory } from '../system/cache.js';
import { Failure, run } from '../system/commands.js';
import { announce, type Benchmark, commandOf, HEURISTICS } from './compilers.js';
import { markdownTable, programTable, ratioColumn, whole } from './table.js';

/** Milliseconds of CPU time. */
type PhaseTimes = Record<string, number>;

const statistics = z.object({ phases: z.record(z.string(), z.number()) });

/** Every other phase lies between a Problem and its verified Allocation. */
const OUTSIDE_ALLOCATION = ['parse', 'validate-module', 'lower', 'select', 'finalise', 'last-check', 'print'];
const LLC_ALLOCATION_PASSES = [
  'Live Variable Analysis',
  'Live Interval Analysis',
  'Register Coalescer',
  'Greedy Register Allocator',
  'Virtual Register Rewriter',
];

const PROFILE_OF = { 'linear-scan': 'release', colouring: 'O2', greedy: 'O3', 'ssa-colouring': 'O2' } as const;

function phaseTimes(allocator: keyof typeof PROFILE_OF, { program, input }: Benchmark): PhaseTimes {
  announce(`the phases of ${allocator} on ${program}`);
  return inScratchDirectory((directory) => {
    const file = join(directory, 'statistics.json');
    run([
      ...commandOf(PROFILE_OF[allocator], input, join(directory, 'out.s')),
      '--allocator',
      allocator,
      '--stats',
      file,
    ]);
    return statistics.parse(JSON.parse(readFileSync(file, 'utf8'))).phases;
  });
}

function llcAllocationTime({ program, input }: Benchmark): number {
  announce(`the passes of llc -O2 on ${program}`);
  return inScratchDirectory((directory) => {
    const file = join(directory, 'passes');
    run([...commandOf('llc -O2', input, join(directory, 'out.s')), '-time-passes', `-info-output-file=${file}`]);
    return allocationMilliseconds(readFileSync(file, 'utf8'));
  });
}

/** Reads `-time-passes`. A row ends with user plus system time, wall time, and a name, with `#2` for a second run. */
export function allocationMilliseconds(report: string): number {
  const rows = [...report.matchAll(/([\d.]+) \( *[\d.]+%\) +[\d.]+ \( *[\d.]+%\) +([A-Z].*?)(?: #\d+)?$/gm)];
  const times = LLC_ALLOCATION_PASSES.flatMap((pass) => {
    const runs = rows.filter(([, , name]) => name === pass);
    if (runs.length === 0) throw new Failure(`llc gave no time for the pass ${pass}`);
    return runs.map(([, seconds]) => Number(seconds) * 1000);
  });
  return sum(times);
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function allocationTime(times: PhaseTimes): number {
  return sum(Object.entries(times).flatMap(([phase, time]) => (OUTSIDE_ALLOCATION.includes(phase) ? [] : time)));
}

/** From runs of their own, since reading the clock after each phase takes time. */
export function phaseTables(benchmarks: readonly Benchmark[]): string[] {
  const rows = benchmarks.map((benchmark) => ({
    program: benchmark.program,
    ours: HEURISTICS.map((allocator) => phaseTimes(allocator, benchmark)),
    llc: llcAllocationTime(benchmark),
  }));
  const tables = HEURISTICS.map((allocator, index) => {
    const times = rows.map(({ ours }) => ours[index]);
    const phases = [...new Set(times.flatMap((each) => Object.keys(each)))];
    const body = phases.map((phase) => [phase, ...times.map((each) => whole(each[phase] ?? 0))]);
    const totals = ['all phases', ...times.map((each) => whole(sum(Object.values(each))))];
    const table = markdownTable(['phase', ...rows.map(({ program }) => program)], [...body, totals]);
    return `CPU milliseconds by phase under ${PROFILE_OF[allocator]}, with ${allocator}\n\n${table}`;
  });
  type Row = (typeof rows)[number];
  const alone = programTable<Row>('CPU time from Problem to verified Allocation', rows, [
    { heading: 'llc, milliseconds', value: (row) => row.llc, format: whole },
    ...HEURISTICS.map((allocator, index) =>
      ratioColumn<Row>(`${allocator} / llc`, (row) => allocationTime(row.ours[index]) / row.llc),
    ),
  ]);
  return [...tables, alone];
}

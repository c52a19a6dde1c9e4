/** Our time by phase, and allocation alone beside llc's. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { inScratchDirectory } from '../system/cache.js';
import { Failure, run } from '../system/commands.js';
import { announce, type Benchmark, commandOf, type Compiler, PROFILES } from './compilers.js';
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

function phaseTimes(compiler: Compiler, { program, input }: Benchmark): PhaseTimes {
  announce(`the phases of ${compiler} on ${program}`);
  return inScratchDirectory((directory) => {
    const file = join(directory, 'statistics.json');
    run([...commandOf(compiler, input, join(directory, 'out.s')), '--stats', file]);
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
  const byProfile = PROFILES.map((profile) => benchmarks.map((benchmark) => phaseTimes(profile, benchmark)));
  const tables = byProfile.map((times, index) => {
    const phases = [...new Set(times.flatMap((each) => Object.keys(each)))];
    const rows = phases.map((phase) => [phase, ...times.map((each) => whole(each[phase] ?? 0))]);
    const totals = ['all phases', ...times.map((each) => whole(sum(Object.values(each))))];
    const table = markdownTable(['phase', ...benchmarks.map(({ program }) => program)], [...rows, totals]);
    return `CPU milliseconds by phase under ${PROFILES[index]}\n\n${table}`;
  });
  const rows = benchmarks.map((benchmark, index) => ({
    program: benchmark.program,
    'linear-scan': allocationTime(byProfile[PROFILES.indexOf('release')][index]),
    greedy: allocationTime(byProfile[PROFILES.indexOf('O3')][index]),
    llc: llcAllocationTime(benchmark),
  }));
  type Row = (typeof rows)[number];
  const ours = ['linear-scan', 'greedy'] as const;
  const alone = programTable('CPU milliseconds from Problem to verified Allocation', rows, [
    ...[...ours, 'llc' as const].map((heading) => ({ heading, value: (row: Row) => row[heading], format: whole })),
    ...ours.map((allocator) => ratioColumn<Row>(`${allocator} / llc`, (row) => row[allocator] / row.llc)),
  ]);
  return [...tables, alone];
}

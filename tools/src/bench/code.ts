/** The code that we make beside llc's and gcc's: how many instructions it executes, how long that takes, and its size. */
import { run } from '../system/commands.js';
import { realProgramSource } from '../system/real-programs.js';
import { llvmIr, peerObject, withFlags } from '../system/toolchain.js';
import { llcBuild, millionsExecuted, millisecondsToRun, ourBuild } from './builds.js';
import { announce, type Benchmark, PROFILES } from './compilers.js';
import { programTable, ratioColumn, whole } from './table.js';

/** A run takes a few tenths of a second, which is short beside the machine's slow spells. */
const RUNS_A_REPEAT = 5;

function textBytes(object: string): number {
  const sections = run(['size', '--format=sysv', object]).matchAll(/^\.text\S*\s+(\d+)/gm);
  return [...sections].reduce((sum, [, bytes]) => sum + Number(bytes), 0);
}

export function codeTables(benchmarks: readonly Benchmark[], repeats: number): string[] {
  const rounds = repeats * RUNS_A_REPEAT;
  const rows = benchmarks.map((benchmark) => {
    const { program } = benchmark;
    announce(`the code for ${program}`);
    const ours = PROFILES.map((profile) => ourBuild(benchmark, { profile }).object);
    const objects = [llcBuild(benchmark).object, ...ours];
    const executed = objects.map((object) => millionsExecuted(program, object));
    return { program, executed, time: millisecondsToRun(program, objects, rounds), bytes: objects.map(textBytes) };
  });
  type Row = (typeof rows)[number];
  const table = (title: string, figure: 'executed' | 'time' | 'bytes'): string =>
    programTable<Row>(title, rows, [
      { heading: 'llc -O2', value: (row) => row[figure][0], format: whole },
      ...PROFILES.map((ours, index) =>
        ratioColumn<Row>(`${ours} / llc`, (row) => row[figure][index + 1] / row[figure][0]),
      ),
    ]);
  return [
    table('Millions of instructions executed', 'executed'),
    table(`Milliseconds to run, least of ${rounds}`, 'time'),
    table('Bytes of code', 'bytes'),
  ];
}

/** What a naive front end gets: `O3` on clang's unoptimised IR. */
export function naiveTables(benchmarks: readonly Benchmark[]): string[] {
  const rows = benchmarks.map((benchmark) => {
    const { program, target } = benchmark;
    announce(`the code for ${program} from unoptimised IR`);
    const source = realProgramSource(program);
    const input = llvmIr(withFlags(source, '-O0'), target);
    const gcc = (level: string): number =>
      millionsExecuted(program, peerObject(withFlags(source, level), target, 'gcc'));
    const ours = millionsExecuted(program, ourBuild({ ...benchmark, input }, { profile: 'O3' }).object);
    return { program, ours, unoptimised: gcc('-O0'), optimised: gcc('-O1') };
  });
  type Row = (typeof rows)[number];
  return [
    programTable<Row>("Millions of instructions executed, from clang's -O0 IR", rows, [
      { heading: 'gcc -O0', value: (row) => row.unoptimised, format: whole },
      ratioColumn('O3 / gcc -O0', (row) => row.ours / row.unoptimised),
      ratioColumn('gcc -O1 / gcc -O0', (row) => row.optimised / row.unoptimised),
    ]),
  ];
}

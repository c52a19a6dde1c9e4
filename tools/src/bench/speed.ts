/** CPU time and peak memory of whole processes, and the time of a compile in a warm one. */
import { run } from '../system/commands.js';
import { announce, type Benchmark, commandOf, type Compiler, PROFILES } from './compilers.js';
import { decimal, median, programTable, ratioColumn, whole } from './table.js';
import { medianUsages, type Usage } from './usage.js';

const COMPILERS: readonly Compiler[] = [...PROFILES, 'llc -O2', 'llc -O0'];
const WARM = 'tools/dist/bundle/warm-main.js';

interface Measured {
  readonly program: string;
  /** In the order of `COMPILERS`. */
  readonly usages: readonly Usage[];
  readonly warmSeconds: number;
}

function measure({ program, input }: Benchmark, repeats: number): Measured {
  announce(`speed on ${program}`);
  const jobs = COMPILERS.map((compiler) => (output: string) => commandOf(compiler, input, output));
  const usages = medianUsages(jobs, repeats);
  const warm = run([process.execPath, WARM, input, String(repeats)]);
  return { program, usages, warmSeconds: median(warm.split(' ').map(Number)) };
}

function figureOf(figure: keyof Usage, compiler: Compiler): (row: Measured) => number {
  return ({ usages }) => usages[COMPILERS.indexOf(compiler)][figure];
}

export function speedTables(benchmarks: readonly Benchmark[], repeats: number): string[] {
  const rows = benchmarks.map((benchmark) => measure(benchmark, repeats));
  const ratio = (ours: Compiler, theirs: Compiler, figure: keyof Usage = 'seconds') =>
    ratioColumn<Measured>(`${ours} / ${theirs}`, (row) => figureOf(figure, ours)(row) / figureOf(figure, theirs)(row));
  return [
    programTable(`CPU seconds of the whole process, median of ${repeats}`, rows, [
      ...COMPILERS.map((heading) => ({ heading, value: figureOf('seconds', heading), format: decimal })),
      ratio('release', 'llc -O2'),
      ratio('release', 'llc -O0'),
      ratio('O2', 'release'),
      ratio('O3', 'llc -O2'),
    ]),
    programTable(`CPU seconds of release from text to assembly in a warm process, median of ${repeats}`, rows, [
      { heading: 'warm release', value: ({ warmSeconds }) => warmSeconds, format: decimal },
      ratioColumn('warm release / llc -O0', (row) => row.warmSeconds / figureOf('seconds', 'llc -O0')(row)),
    ]),
    programTable(`Peak resident memory in MB, median of ${repeats}`, rows, [
      ...COMPILERS.map((heading) => ({ heading, value: figureOf('megabytes', heading), format: whole })),
      ratio('release', 'llc -O0', 'megabytes'),
    ]),
  ];
}

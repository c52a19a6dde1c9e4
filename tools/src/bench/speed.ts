/** CPU time and peak memory of whole processes, and the time of a compile in a warm one. */
import { run } from '../system/commands.js';
import { LLC, PLACEMENT } from '../system/toolchain.js';
import { announce, type Benchmark, commandOf, type Compiler, PROFILES } from './compilers.js';
import { decimal, median, programTable, ratioColumn, whole } from './table.js';
import { type Job, medianUsages, type Usage } from './usage.js';

const COMPILERS: readonly Compiler[] = [...PROFILES, 'llc -O2', 'llc -O0'];
const WARM = 'tools/dist/bundle/warm-main.js';

interface Measured {
  readonly program: string;
  /** In the order of `COMPILERS`. */
  readonly usages: readonly Usage[];
  readonly warmSeconds: number;
  /** Of `release` and of `llc -O0`, when each makes an object. */
  readonly objectSeconds: readonly number[];
}

function measure({ program, input }: Benchmark, repeats: number): Measured {
  announce(`speed on ${program}`);
  const jobs = COMPILERS.map((compiler) => (output: string) => commandOf(compiler, input, output));
  const objectJobs: Job[] = [
    (output) => [...PLACEMENT, 'compile', '--emit', 'object', input, '-o', output],
    (output) => [...LLC, '-O0', '-filetype=obj', input, '-o', output],
  ];
  const usages = medianUsages([...jobs, ...objectJobs], repeats);
  const objectSeconds = usages.splice(jobs.length).map(({ seconds }) => seconds);
  const warm = run([process.execPath, WARM, input, String(repeats)]);
  return { program, usages, objectSeconds, warmSeconds: median(warm.split(' ').map(Number)) };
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
    programTable(`CPU seconds of the whole process to an object, median of ${repeats}`, rows, [
      { heading: 'release', value: ({ objectSeconds }) => objectSeconds[0], format: decimal },
      { heading: 'llc -O0 -filetype=obj', value: ({ objectSeconds }) => objectSeconds[1], format: decimal },
      ratioColumn('release / llc -O0', ({ objectSeconds: [ours, theirs] }) => ours / theirs),
      ratioColumn('object / assembly', (row) => row.objectSeconds[0] / figureOf('seconds', 'release')(row)),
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

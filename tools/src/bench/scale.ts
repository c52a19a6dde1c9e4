/** How time and memory grow when a function of an awkward shape becomes ten times as large. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ShapeName, shapeModule, SHAPES } from '../scale/shapes.js';
import { inScratchDirectory } from '../system/cache.js';
import { type Command, Failure, run } from '../system/commands.js';
import { execute, link, LLC, PLACEMENT, type Target } from '../system/toolchain.js';
import { announce, PROFILES } from './compilers.js';
import { decimal, markdownTable, whole } from './table.js';
import { medianUsages, type Usage } from './usage.js';

const SIZES = [10_000, 100_000];
const SECONDS_TO_RUN = 60;
/** No profile has this allocator, so it gets a column beside theirs. */
const ON_SSA = 'ssa-colouring';

interface Growth {
  readonly empty: Usage;
  readonly small: Usage;
  readonly large: Usage;
}

function outputOf(assembly: string, target: Target): string {
  link([assembly], target, `${assembly}.out`);
  const { output, problem } = execute([`${assembly}.out`], target, SECONDS_TO_RUN);
  if (problem !== undefined) throw new Failure(`${assembly} ${problem}`);
  return output;
}

/** By profile. Each program that is timed must print what llc's does. */
function measure(shape: ShapeName, target: Target, profiles: readonly string[], repeats: number): Growth[] {
  announce(`the shape ${shape}`);
  return inScratchDirectory((directory) => {
    const inputs = [shapeModule('empty', 0), ...SIZES.map((size) => shapeModule(shape, size))].map((text, index) => {
      const input = join(directory, `${shape}${index}.ll`);
      writeFileSync(input, text);
      run([...LLC, '-O0', `-mtriple=${target}-linux-gnu`, input, '-o', `${input}.s`]);
      return { input, expected: outputOf(`${input}.s`, target) };
    });
    return profiles.map((profile) => {
      const choice = profile === ON_SSA ? ['--profile', 'O2', '--allocator', profile] : ['--profile', profile];
      const compile = [...PLACEMENT, 'compile', ...choice, '--target', target] as const;
      const jobs = inputs.map(({ input }) => (): Command => [...compile, input, '-o', `${input}.s`]);
      const [empty, small, large] = medianUsages(jobs, repeats);
      const isWrong = inputs.some(({ input, expected }) => outputOf(`${input}.s`, target) !== expected);
      if (isWrong) throw new Failure(`the shape ${shape} prints the wrong output under ${profile}`);
      return { empty, small, large };
    });
  });
}

/** The allocators never see the target, so one is enough for them. */
export function scaleTables(target: Target, withAllocators: boolean, repeats: number): string[] {
  const profiles = ['debug', ...(withAllocators ? [...PROFILES, ON_SSA] : [])];
  const measured = SHAPES.map((shape) => measure(shape, target, profiles, repeats));
  const table = (title: string, figure: 'seconds' | 'megabytes', format: (value: number) => string) => {
    const cellOf = ({ empty, small, large }: Growth) =>
      `${format(large[figure])} (${((large[figure] - empty[figure]) / (small[figure] - empty[figure])).toFixed(1)}×)`;
    const rows = SHAPES.map((shape, index) => [shape, ...measured[index].map(cellOf)]);
    const growth = `and growth from ${whole(SIZES[0])}, less an empty compile; median of ${repeats}`;
    return `${title} at ${whole(SIZES[1])} instructions, ${growth}\n\n${markdownTable(['shape', ...profiles], rows)}`;
  };
  return [table('CPU seconds', 'seconds', decimal), table('Peak MB', 'megabytes', whole)];
}

/** Each allocator and each splitting method, beside `colouring` alone. */
import type { CompileOptions } from '@placement/compiler';
import { millionsExecuted, ourBuild } from './builds.js';
import { announce, type Benchmark } from './compilers.js';
import { allocationTime } from './phases.js';
import { decimal, geometricMean, markdownTable } from './table.js';

const METHODS: Record<string, CompileOptions> = {
  colouring: { allocator: 'colouring' },
  'linear-scan': { allocator: 'linear-scan' },
  greedy: { allocator: 'greedy' },
  'ssa-colouring': { allocator: 'ssa-colouring' },
  contrarian: { allocator: 'contrarian' },
  'colouring, briggs': { allocator: 'colouring', split: 'briggs' },
  'colouring, chow': { allocator: 'colouring', split: 'chow' },
  'colouring, containment': { allocator: 'colouring', split: 'containment' },
  'colouring, passive': { allocator: 'colouring', split: 'passive' },
};

const FIGURES = ['weighted spills', 'weighted reloads', 'weighted moves', 'executed', 'allocation time'];

function figuresOf(benchmark: Benchmark, options: CompileOptions): number[] {
  const { object, statistics } = ourBuild(benchmark, { ...options, clock: () => process.cpuUsage().user / 1000 });
  const edits = (['weightedSpills', 'weightedReloads', 'weightedMoves'] as const).map((edit) =>
    statistics.functions.reduce((sum, counts) => sum + counts[edit], 0),
  );
  return [...edits, millionsExecuted(benchmark.program, object), allocationTime(statistics.phases)];
}

export function methodTables(benchmarks: readonly Benchmark[]): string[] {
  // Otherwise the first to run would pay for compiling what they all share.
  for (const options of Object.values(METHODS)) ourBuild(benchmarks[benchmarks.length - 1], options);
  const byProgram = benchmarks.map((benchmark) => {
    announce(`each allocator and method on ${benchmark.program}`);
    return Object.values(METHODS).map((options) => figuresOf(benchmark, options));
  });
  const rows = Object.keys(METHODS).map((name, method) => [
    name,
    ...FIGURES.map((_, figure) => decimal(geometricMean(byProgram.map((all) => all[method][figure] / all[0][figure])))),
  ]);
  return [`Ratios to colouring, as geometric means\n\n${markdownTable(['allocator', ...FIGURES], rows)}`];
}

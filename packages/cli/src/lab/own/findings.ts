/** What a comparison on our own back end finds, and its forms for programs. */
import { type Comparison, type Measured, summarise, type Summary } from '@placement/lab';
import type { CompareRequest } from '../compare-request.js';
import type { Distances } from '../optimum.js';
import { countMeasures, countTotals, timeTotal, type Total } from '../report/totals.js';
import type { Behaviour } from '../running/executable.js';
import type { Execution } from '../running/run-builds.js';

export const EXECUTED_KINDS = ['spills', 'reloads', 'moves', 'remats', 'saves'] as const;

export interface Executions {
  readonly file: string;
  /** By contestant. */
  readonly results: readonly Execution[];
}

export interface Findings {
  readonly comparison: Comparison;
  readonly summary: Summary;
  readonly executions: readonly Executions[];
  readonly optimum?: Distances;
  /** The counted runs. */
  readonly runs: readonly (Behaviour & { readonly file: string })[];
}

/** Those that need no run. */
function staticMeasures(): string[] {
  return Object.keys(summarise({ contestants: [''], functions: [] }).standings[0].geometricMean);
}

export function measuresOf({ count, execute, time }: CompareRequest): string[] {
  return [
    ...staticMeasures(),
    'allocationTime',
    ...(count ? countMeasures('executed', EXECUTED_KINDS) : []),
    ...(execute ? ['executed.instructions'] : []),
    ...(time === undefined ? [] : ['runTime']),
  ];
}

export function failuresOf({ comparison, executions }: Findings) {
  return [...comparison.functions, ...executions].flatMap((row) =>
    row.results.flatMap((result, which) => {
      if (!('failure' in result)) return [];
      const name = 'name' in row ? row.name : null;
      return { file: row.file, name, contestant: comparison.contestants[which], message: result.failure };
    }),
  );
}

export function recordOf(findings: Findings): object {
  const { comparison, summary, executions, optimum, runs } = findings;
  const { contestants, functions } = comparison;
  const fallbacks = functions.flatMap(({ file, name, results }) =>
    results.flatMap((result, which) =>
      'fallbacks' in result
        ? result.fallbacks.map((reason) => ({ file, name, contestant: contestants[which], reason }))
        : [],
    ),
  );
  return { ...summary, failures: failuresOf(findings), fallbacks, runs, executions, optimum, functions };
}

export function rowsOf({ comparison: { contestants, functions } }: Findings, { count }: CompareRequest) {
  const rows = functions.flatMap(({ file, name, instructions, results }) =>
    results.map((result, which) => ({
      file,
      function: name,
      instructions,
      allocator: contestants[which],
      ...result,
      fallbacks: 'fallbacks' in result ? result.fallbacks.join('; ') : '',
    })),
  );
  const measures = [...staticMeasures(), ...(count ? EXECUTED_KINDS.map((kind) => `executed.${kind}`) : [])];
  return { rows, columns: ['file', 'function', 'instructions', 'allocator', ...measures, 'fallbacks', 'failure'] };
}

export function totalsOf({ comparison, summary, executions }: Findings): Total[] {
  const compared = comparison.functions.filter(({ results }) => results.every((result) => 'cost' in result));
  const allocated = summary.standings.flatMap(({ contestant: allocator, files }, which) =>
    files.flatMap(({ file, totals }) => {
      const results = compared.flatMap((row) => (row.file === file ? row.results[which] : []));
      return [
        ...Object.entries(totals).map(([measure, value]) => ({ file, allocator, measure, value })),
        ...sumsOf(
          { file, allocator },
          results.filter((result) => 'cost' in result),
        ),
      ];
    }),
  );
  const ran = executions.flatMap(({ file, results }) =>
    results.flatMap((result, which) => {
      if ('failure' in result) return [];
      const { executed, timings } = result;
      const whose = { file, allocator: comparison.contestants[which] };
      return [
        ...(executed === undefined ? [] : [{ ...whose, measure: 'executed.instructions', value: executed }]),
        ...(timings === undefined ? [] : [timeTotal(whose, 'runTime', timings)]),
      ];
    }),
  );
  return [...allocated, ...ran];
}

/** A sample of the allocation time is one repeat of all the file's functions. */
function sumsOf(whose: Pick<Total, 'file' | 'allocator'>, results: readonly Measured[]): Total[] {
  const sum = (figureOf: (result: Measured) => number) => results.reduce((total, each) => total + figureOf(each), 0);
  const [first] = results;
  const samples = first.timings.map((_, repeat) => sum(({ timings }) => timings[repeat]));
  const time = timeTotal(whose, 'allocationTime', samples);
  if (first.executed === undefined) return [time];
  const [spills, reloads, moves, remats, saves] = EXECUTED_KINDS.map((kind) =>
    sum(({ executed }) => executed?.[kind] ?? 0),
  );
  return [time, ...countTotals(whose, 'executed', { spills, reloads, moves, remats, saves })];
}

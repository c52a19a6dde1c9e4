/** A comparison for people. */
import { type Comparison, geometricMean, type Ratios, type Standing } from '@placement/lab';
import { printable } from '../../build/report.js';
import type { CompareRequest } from '../compare-request.js';
import type { Distances } from '../optimum.js';
import { countTables, timeTables, type Total } from '../report/totals.js';
import { ratioCell, table } from '../text-table.js';
import { counted, figure } from '../wording.js';
import { EXECUTED_KINDS, type Executions, type Findings } from './findings.js';

const COLUMNS: readonly (readonly [keyof Ratios, string])[] = [
  ['cost', 'cost'],
  ['spills', 'spills'],
  ['reloads', 'reloads'],
  ['moves', 'moves'],
  ['weightedSpills', 'w.spills'],
  ['weightedReloads', 'w.reloads'],
  ['weightedMoves', 'w.moves'],
  ['slots', 'slots'],
  ['milliseconds', 'ms'],
];
const HEADINGS = COLUMNS.map(([, heading]) => heading);
const DIFFERENCES_SHOWN = 5;

export function comparisonTables(findings: Findings, totals: readonly Total[], request: CompareRequest): string[][] {
  const { comparison, summary, executions, optimum } = findings;
  const { contestants } = comparison;
  const [baseline, ...others] = summary.standings;
  return [
    ...baseline.files.map((_, index) => fileTable(summary.standings, index)),
    others.length > 0 && summary.comparedFunctions > 0 ? meanTable(baseline, others) : [],
    ...others.map((standing) => differenceTable(baseline, standing)),
    ...countTables(totals, contestants, 'executed', EXECUTED_KINDS),
    request.execute ? executionTable(contestants, executions) : [],
    ...(request.repeat > 1 ? timeTables(totals, contestants, 'allocationTime') : []),
    ...timeTables(totals, contestants, 'runTime'),
    optimum === undefined ? [] : optimumTable(optimum),
  ];
}

export function coverageOf({ comparison, summary: { comparedFunctions } }: Findings): string[] {
  const failed = comparison.functions.length - comparedFunctions;
  const leftOut = failed > 0 ? `; ${figure(failed)} more left out, since an allocator failed` : '';
  return [`${counted(comparedFunctions, 'function')} compared${leftOut}`, ...fallbackLines(comparison)];
}

function fileTable(standings: readonly Standing[], index: number): string[] {
  const rows = standings.flatMap(({ contestant, files }, which) => {
    const { totals, ratios } = files[index];
    const figures = [contestant, ...COLUMNS.map(([measure]) => figure(totals[measure]))];
    return which === 0 ? [figures] : [figures, ['', ...ratioCells(ratios)]];
  });
  return table([[printable(standings[0].files[index].file), ...HEADINGS], ...rows]);
}

function meanTable(baseline: Standing, others: readonly Standing[]): string[] {
  const rows = others.map((standing) => [
    standing.contestant,
    ...ratioCells(standing.geometricMean),
    ratioCell(standing.geometricMeanByFunction),
  ]);
  return [
    `Geometric mean of the ratios to ${baseline.contestant}`,
    ...table([['', ...HEADINGS, 'cost by function'], ...rows]),
  ];
}

function differenceTable(baseline: Standing, { contestant, differences }: Standing): string[] {
  if (differences.length === 0) return [];
  const rows = differences
    .slice(0, DIFFERENCES_SHOWN)
    .map(({ file, name, baselineCost, cost }) => [
      `${printable(file)}: ${printable(name)}`,
      figure(baselineCost),
      figure(cost),
    ]);
  return table([['Costs that differ most', baseline.contestant, contestant], ...rows]);
}

function executionTable(contestants: readonly string[], executions: readonly Executions[]): string[] {
  const counts = executions.map(({ results }) =>
    results.map((result) => ('failure' in result ? null : (result.executed ?? null))),
  );
  const ratios = counts.map((row) => row.map((count) => count && row[0] && count / row[0]));
  const rows = executions.flatMap(({ file }, index) => [
    [printable(file), ...counts[index].map((count) => (count === null ? 'failed' : figure(count)))],
    ['', ...ratios[index].map(ratioCell)],
  ]);
  const means = contestants.map((_, which) => ratioCell(geometricMean(ratios.map((row) => row[which]))));
  return table([['Executed instructions', ...contestants], ...rows, ['geometric mean', ...means]]);
}

function optimumTable({ functions, proved, contestants, splitting }: Distances): string[] {
  const rows = contestants.map(({ contestant, proved, all, optimalOn }) => [
    contestant,
    ...[figure(proved.homeCost), ratioCell(proved.ratio), figure(optimalOn)],
    ...[figure(all.homeCost), ratioCell(all.ratio)],
  ]);
  return [
    `The optimum was proved for ${figure(proved)} of ${counted(functions, 'function')}`,
    ...table([['Cost in its model', 'where proved', 'ratio', 'optimal on', 'all', 'ratio'], ...rows]),
    ...splitting.map((contestant) => `${contestant} splits values, which the model doesn't cover`),
  ];
}

function fallbackLines({ contestants, functions }: Comparison): string[] {
  return contestants.flatMap((contestant, which) => {
    const fallen = functions.filter(
      ({ results }) => 'fallbacks' in results[which] && results[which].fallbacks.length > 0,
    );
    return fallen.length > 0 ? `${contestant} fell back on ${counted(fallen.length, 'function')}; --json says why` : [];
  });
}

function ratioCells(ratios: Ratios): string[] {
  return COLUMNS.map(([measure]) => ratioCell(ratios[measure]));
}

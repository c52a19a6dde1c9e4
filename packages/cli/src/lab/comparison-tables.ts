/** A comparison for people. */
import { type Comparison, geometricMean, type Ratios, type Standing, type Summary } from '@placement/lab';
import { printable } from '../build/report.js';
import type { Executions } from './count-executed.js';
import type { Distances } from './optimum.js';
import { ratioCell, table } from './text-table.js';
import { counted, figure } from './wording.js';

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

export function comparisonTables(
  comparison: Comparison,
  summary: Summary,
  executions: readonly Executions[],
  optimum?: Distances,
): string {
  const [baseline, ...others] = summary.standings;
  const sections = [
    [describeCoverage(comparison, summary)],
    ...baseline.files.map((_, index) => fileTable(summary.standings, index)),
    others.length > 0 && summary.comparedFunctions > 0 ? meanTable(baseline, others) : [],
    ...others.map((standing) => differenceTable(baseline, standing)),
    executionTable(comparison.contestants, executions),
    optimum === undefined ? [] : optimumTable(optimum),
    fallbackLines(comparison),
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? `${lines.join('\n')}\n` : [])).join('\n');
}

function describeCoverage({ functions }: Comparison, { comparedFunctions }: Summary): string {
  const failed = functions.length - comparedFunctions;
  const leftOut = failed > 0 ? `; ${figure(failed)} more left out, since an allocator failed` : '';
  return `${counted(comparedFunctions, 'function')} compared${leftOut}`;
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
  if (executions.length === 0) return [];
  const counts = executions.map(({ results }) =>
    results.map((result) => ('executed' in result ? result.executed : null)),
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

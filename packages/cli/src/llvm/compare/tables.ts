/** A comparison through LLVM, for people. */
import { printable } from '../../build/report.js';
import { countTables, timeTables, type Total } from '../../lab/report/totals.js';
import { table } from '../../lab/text-table.js';
import { counted, figure } from '../../lab/wording.js';
import { KINDS } from '../counting/tally.js';
import type { FileFindings, Measure } from './findings.js';

const DIFFERENCES_SHOWN = 5;

export function tablesViaLlvm(
  contestants: readonly string[],
  all: readonly FileFindings[],
  totals: readonly Total[],
  measure: Measure,
): string[][] {
  return [
    ...countTables(totals, contestants, measure, KINDS),
    ...contestants.map((_, which) => differenceTable(contestants, all, measure, which)),
    ...timeTables(totals, contestants, 'runTime'),
  ];
}

export function coverage(contestants: readonly string[], all: readonly FileFindings[]): string[] {
  const [compared, left] = [all.flatMap((each) => each.functions), all.flatMap((each) => each.leftToLlvm)];
  const parts = [
    `${counted(compared.length, 'function')} compared`,
    ...(left.length > 0 ? [`${figure(left.length)} more left to LLVM's allocator`] : []),
    ...(all.some(({ failures }) => failures.length > 0) ? ['others left out, since an allocator failed'] : []),
  ];
  const fallen = contestants.flatMap((contestant) => {
    const names = all.flatMap(({ fallbacks }) => [
      ...new Set(fallbacks.filter((each) => each.contestant === contestant).map(({ name }) => name)),
    ]);
    return names.length > 0 ? `${contestant} fell back on ${counted(names.length, 'function')}; --json says why` : [];
  });
  return [parts.join('; '), ...fallen];
}

function differenceTable(
  contestants: readonly string[],
  all: readonly FileFindings[],
  measure: Measure,
  which: number,
): string[] {
  const rows = all
    .flatMap(({ file, functions }) =>
      functions.map(({ name, results }) => {
        const [baseline, own] = [0, which].map((entrant) => results[entrant][measure]?.instructions ?? 0);
        return { title: `${printable(file)}: ${printable(name)}`, baseline, own, gap: Math.abs(own - baseline) };
      }),
    )
    .filter(({ gap }) => gap > 0)
    .sort((first, second) => second.gap - first.gap)
    .slice(0, DIFFERENCES_SHOWN)
    .map(({ title, baseline, own }) => [title, figure(baseline), figure(own)]);
  if (rows.length === 0) return [];
  return table([[`The ${measure} instructions that differ most`, contestants[0], contestants[which]], ...rows]);
}

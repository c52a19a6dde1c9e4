/** A comparison through LLVM, for people. */
import { printable } from '../../build/report.js';
import { ratioCell, table } from '../../lab/text-table.js';
import { counted, figure } from '../../lab/wording.js';
import { KINDS } from '../counting/tally.js';
import { type FileFindings, type Measure, type Ratios, standingsOf } from './findings.js';

const TITLES: Record<Measure, string> = { written: 'Written', executed: 'Executed' };
const DIFFERENCES_SHOWN = 5;

export function tablesViaLlvm(contestants: readonly string[], all: readonly FileFindings[], measure: Measure): string {
  const sections = [
    coverage(contestants, all),
    ...measureTables(contestants, all, measure),
    ...contestants.map((_, which) => differenceTable(contestants, all, measure, which)),
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? `${lines.join('\n')}\n` : [])).join('\n');
}

function coverage(contestants: readonly string[], all: readonly FileFindings[]): string[] {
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

function measureTables(contestants: readonly string[], all: readonly FileFindings[], measure: Measure): string[][] {
  const standings = standingsOf(contestants, all, measure);
  const [baseline, ...others] = standings;
  const cells = (ratios: Ratios) => KINDS.map((kind) => ratioCell(ratios[kind]));
  const byFile = baseline.files.map(({ file }, index) => {
    const rows = standings.flatMap(({ contestant, files }, which) => {
      const figures = [contestant, ...KINDS.map((kind) => figure(files[index].totals[kind]))];
      return which === 0 ? [figures] : [figures, ['', ...cells(files[index].ratios)]];
    });
    return table([[`${TITLES[measure]}: ${printable(file)}`, ...KINDS], ...rows]);
  });
  if (others.length === 0 || byFile.length < 2) return byFile;
  const means = others.map(({ contestant, geometricMean }) => [contestant, ...cells(geometricMean)]);
  return [...byFile, table([[`${TITLES[measure]}: geometric mean`, ...KINDS], ...means])];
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

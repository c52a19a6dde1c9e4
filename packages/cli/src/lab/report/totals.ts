/** The one shape in which each way hands its figures to the tables, the plots and `--totals`. */
import { geometricMean } from '@placement/lab';
import { printable } from '../../build/report.js';
import { ratioCell, table } from '../text-table.js';
import { figure } from '../wording.js';

export interface Total {
  readonly file: string;
  readonly allocator: string;
  readonly measure: string;
  /** Of a time, the median. */
  readonly value: number;
  readonly least?: number;
  readonly most?: number;
  /** The samples' standard deviation, if there are several. */
  readonly deviation?: number;
  readonly samples?: number;
}

type Whose = Pick<Total, 'file' | 'allocator'>;
type Counts = Readonly<Record<string, number>> & { readonly spills: number; readonly reloads: number };

const TIME_TITLES: Readonly<Record<string, string>> = { allocationTime: 'Allocation time', runTime: 'Run time' };

/** Such as `executed.spills`, and `executed.spillCode` for the spills and reloads together. */
export function countMeasures(group: string, kinds: readonly string[]): string[] {
  return [...kinds, 'spillCode'].map((kind) => `${group}.${kind}`);
}

export function countTotals(whose: Whose, group: string, counts: Counts): Total[] {
  const all = Object.entries({ ...counts, spillCode: counts.spills + counts.reloads });
  return all.map(([kind, value]) => ({ ...whose, measure: `${group}.${kind}`, value }));
}

export function timeTotal(whose: Whose, measure: string, timings: readonly number[]): Total {
  const sorted = timings.toSorted((one, other) => one - other);
  const samples = sorted.length;
  const mean = sorted.reduce((sum, each) => sum + each, 0) / samples;
  const squares = sorted.reduce((sum, each) => sum + (each - mean) ** 2, 0);
  const value = (sorted[(samples - 1) >> 1] + sorted[samples >> 1]) / 2;
  const deviation = samples > 1 ? Math.sqrt(squares / (samples - 1)) : undefined;
  return { ...whose, measure, value, least: sorted[0], most: sorted[samples - 1], deviation, samples };
}

export function isTime(measure: string): boolean {
  return measure === 'milliseconds' || Object.hasOwn(TIME_TITLES, measure);
}

export function distinct<Item>(items: readonly Item[]): Item[] {
  return [...new Set(items)];
}

export function totalFor(
  totals: readonly Total[],
  file: string,
  allocator: string,
  measure: string,
): Total | undefined {
  return totals.find((total) => total.file === file && total.allocator === allocator && total.measure === measure);
}

export function ratio(value: number | undefined, baseline: number | undefined): number | null {
  if (value === undefined || baseline === undefined) return null;
  if (value === baseline) return 1;
  return baseline === 0 ? null : value / baseline;
}

/** For each file, and then over them all. Each ratio is to the first allocator. */
export function countTables(
  totals: readonly Total[],
  allocators: readonly string[],
  group: 'written' | 'executed',
  kinds: readonly string[],
): string[][] {
  const title = group === 'written' ? 'Written' : 'Executed';
  const files = distinct(totals.filter(({ measure }) => measure === `${group}.spills`).map(({ file }) => file));
  const valuesOf = (file: string, allocator: string) =>
    kinds.map((kind) => totalFor(totals, file, allocator, `${group}.${kind}`)?.value ?? 0);
  const ratiosOf = (file: string, allocator: string) => {
    const baseline = valuesOf(file, allocators[0]);
    return valuesOf(file, allocator).map((value, index) => ratio(value, baseline[index]));
  };
  const byFile = files.map((file) => {
    const rows = allocators.flatMap((allocator, which) => {
      const figures = [allocator, ...valuesOf(file, allocator).map(figure)];
      return which === 0 ? [figures] : [figures, ['', ...ratiosOf(file, allocator).map(ratioCell)]];
    });
    return table([[`${title}: ${printable(file)}`, ...kinds], ...rows]);
  });
  if (allocators.length < 2 || files.length < 2) return byFile;
  const means = allocators.slice(1).map((allocator) => {
    const ratios = files.map((file) => ratiosOf(file, allocator));
    return [allocator, ...kinds.map((_, index) => ratioCell(geometricMean(ratios.map((row) => row[index]))))];
  });
  return [...byFile, table([[`${title}: geometric mean`, ...kinds], ...means])];
}

export function timeTables(totals: readonly Total[], allocators: readonly string[], measure: string): string[][] {
  const files = distinct(totals.filter((total) => total.measure === measure).map(({ file }) => file));
  return files.map((file) => {
    const times = allocators.map((allocator) => totalFor(totals, file, allocator, measure));
    const rows = times.map((time, which) => [
      allocators[which],
      ...[time?.value, time?.least, time?.most, time?.deviation].map((each) =>
        each === undefined ? '-' : figure(each),
      ),
      ratioCell(ratio(time?.value, times[0]?.value)),
    ]);
    const title = `${TIME_TITLES[measure]} in ms: ${printable(file)}`;
    return table([[title, 'median', 'least', 'most', 'deviation', 'ratio'], ...rows]);
  });
}

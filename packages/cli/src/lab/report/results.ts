import { printable } from '../../build/report.js';
import type { Setting } from '../../plug-ins/parameters.js';
import { table } from '../text-table.js';
import type { Outcome } from '../way.js';
import { figure } from '../wording.js';
import { distinct, isTime, type Total, totalFor } from './totals.js';

export interface Results {
  readonly setting: object;
  readonly allocators: readonly string[];
  /** Those to show in a sweep's tables, and to plot. */
  readonly measures: readonly string[];
  /** What a sweep varies. */
  readonly axis: string | undefined;
  readonly outcomes: readonly (Outcome & { readonly at: Setting | undefined })[];
}

/** A table of a sweep, or a part of a plot. */
export interface Panel {
  readonly file: string;
  readonly measure: string;
  readonly title: string;
}

export function panelsOf({ measures, outcomes }: Results): Panel[] {
  const files = distinct(outcomes.flatMap(({ totals }) => totals.map(({ file }) => file)));
  return files.flatMap((file) =>
    measures.map((measure) => ({
      file,
      measure,
      title: `${measure}${isTime(measure) ? ' in ms' : ''}: ${printable(file)}`,
    })),
  );
}

export function resultsText(results: Results): string {
  const [first] = results.outcomes;
  const sections = results.axis === undefined ? [first.coverage, ...first.tables] : sweepTables(results, results.axis);
  return sections.flatMap((lines) => (lines.length > 0 ? `${lines.join('\n')}\n` : [])).join('\n');
}

function sweepTables(results: Results, axis: string): (readonly string[])[] {
  const { allocators, outcomes } = results;
  const isAlike = distinct(outcomes.map(({ coverage }) => coverage.join('\n'))).length === 1;
  const coverage = isAlike
    ? outcomes[0].coverage
    : outcomes.flatMap(({ at, coverage }) => coverage.map((line) => `${axis} ${at}: ${line}`));
  const tables = panelsOf(results).map(({ file, measure, title }) => {
    const rows = outcomes.map(({ at, totals }) => [
      String(at),
      ...allocators.map((allocator) => cellOf(totalFor(totals, file, allocator, measure))),
    ]);
    return [title, ...table([[axis, ...allocators], ...rows])];
  });
  return [coverage, ...tables];
}

function cellOf(total: Total | undefined): string {
  if (total === undefined) return 'failed';
  const { value, least = value, most = value, samples = 1 } = total;
  return samples > 1 ? `${figure(value)} (${figure(least)} to ${figure(most)})` : figure(value);
}

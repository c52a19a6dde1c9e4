import { geometricMean, markdownTable } from '../bench/table.js';
import type { Tally } from './executed.js';

const KINDS = ['instructions', 'spills', 'reloads', 'moves'] as const;

export interface ProgramRow {
  readonly program: string;
  /** By allocator. */
  readonly tallies: readonly Tally[];
}

/** Counts in millions, and then the geometric means of their ratios to the first allocator's. */
export function executedTable(allocators: readonly string[], rows: readonly ProgramRow[]): string {
  const millions = (count: number) =>
    (count / 1e6).toLocaleString('en-GB', { minimumFractionDigits: 1, maximumFractionDigits: 1 });
  const counts = rows.flatMap(({ program, tallies }) =>
    KINDS.map((kind) => [`${program}: ${kind}`, ...tallies.map((tally) => millions(tally[kind]))]),
  );
  const means = KINDS.map((kind) => [
    `**mean ratio: ${kind}**`,
    ...allocators.map((_, which) =>
      geometricMean(rows.map(({ tallies }) => tallies[which][kind] / tallies[0][kind])).toFixed(3),
    ),
  ]);
  return markdownTable(['millions', ...allocators], [...counts, ...means]);
}

import type { Comparison, Measured } from './compare.js';

/** The figures that a `Summary` totals and gives ratios of. */
export const MEASURES = [
  'cost',
  'spills',
  'reloads',
  'moves',
  'remats',
  'weightedSpills',
  'weightedReloads',
  'weightedMoves',
  'slotOperands',
  'saves',
  'slots',
  'milliseconds',
] as const;
/** One of `MEASURES`. */
export type Measure = (typeof MEASURES)[number];

const MOST_DIFFERENCES = 10;

/**
 * Each measure's ratio to the baseline. There is none where the baseline has nothing and the contestant has something.
 */
export type Ratios = Readonly<Record<Measure, number | null>>;

/** A function's cost under a contestant, beside the baseline's. */
export interface Difference {
  readonly file: string;
  readonly name: string;
  readonly baselineCost: number;
  readonly cost: number;
}

/** One contestant against the baseline, file by file and over all. */
export interface Standing {
  readonly contestant: string;
  readonly files: readonly { file: string; totals: Readonly<Record<Measure, number>>; ratios: Ratios }[];
  /** Of the files' ratios. */
  readonly geometricMean: Ratios;
  /** Of the functions' cost ratios, with 1 added to each cost. Unlike a sum, no one deep loop can dominate it. */
  readonly geometricMeanByFunction: number | null;
  /** The functions whose cost is furthest from the baseline's, either way. */
  readonly differences: readonly Difference[];
}

/** A `Comparison`, boiled down to totals and ratios. */
export interface Summary {
  /** The functions that each contestant has allocated. Only they count, so that no failure can look like a saving. */
  readonly comparedFunctions: number;
  /** By contestant. */
  readonly standings: readonly Standing[];
}

interface Row {
  readonly file: string;
  readonly name: string;
  readonly results: readonly Measured[];
}

/** Totals each measure by file, and sets each contestant against the first. */
export function summarise({ contestants, functions }: Comparison): Summary {
  const rows = functions.flatMap(({ file, name, results }) => {
    const measured = results.filter((result) => 'cost' in result);
    return measured.length === results.length ? [{ file, name, results: measured }] : [];
  });
  const standings = contestants.map((contestant, which) => ({ contestant, ...standingOf(rows, which) }));
  return { comparedFunctions: rows.length, standings };
}

function standingOf(rows: readonly Row[], which: number): Omit<Standing, 'contestant'> {
  const files = [...new Set(rows.map(({ file }) => file))].map((file) => {
    const ofFile = rows.filter((row) => row.file === file);
    const [baseline, totals] = [0, which].map((index) =>
      byMeasure((measure) => ofFile.reduce((sum, { results }) => sum + results[index][measure], 0)),
    );
    return { file, totals, ratios: byMeasure((measure) => ratio(totals[measure], baseline[measure])) };
  });
  const costs = rows.map(({ file, name, results }) => ({
    file,
    name,
    baselineCost: results[0].cost,
    cost: results[which].cost,
  }));
  const gap = ({ cost, baselineCost }: Difference): number => Math.abs(cost - baselineCost);
  return {
    files,
    geometricMean: byMeasure((measure) => geometricMean(files.map(({ ratios }) => ratios[measure]))),
    geometricMeanByFunction: geometricMean(costs.map(({ cost, baselineCost }) => (cost + 1) / (baselineCost + 1))),
    differences: costs
      .filter((difference) => gap(difference) > 0)
      .sort((first, second) => gap(second) - gap(first))
      .slice(0, MOST_DIFFERENCES),
  };
}

function byMeasure<Figure>(figureOf: (measure: Measure) => Figure): Record<Measure, Figure> {
  return Object.fromEntries(MEASURES.map((measure) => [measure, figureOf(measure)])) as Record<Measure, Figure>;
}

function ratio(figure: number, baseline: number): number | null {
  if (figure === baseline) return 1;
  return baseline === 0 ? null : figure / baseline;
}

/**
 * The mean of ratios. There is none if a ratio is missing: to leave that one out would hide the contestant's worst
 * file.
 */
export function geometricMean(ratios: readonly (number | null)[]): number | null {
  const known = ratios.filter((each) => each !== null);
  if (known.length === 0 || known.length < ratios.length) return null;
  return Math.exp(known.reduce((sum, each) => sum + Math.log(each), 0) / known.length);
}

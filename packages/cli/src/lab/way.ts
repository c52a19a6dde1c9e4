/** What `compare` asks of our own back end, and of LLVM's. */
import type { PhaseNames } from '../build/phases.js';
import type { Total } from './report/totals.js';

export interface Named {
  readonly name: string;
  readonly names: PhaseNames;
}

/** One comparison of a sweep, or the only one. */
export interface Point<Entrant> {
  readonly entrants: readonly Entrant[];
  readonly registers: number | undefined;
}

export interface Outcome {
  /** The lines that say which functions count. */
  readonly coverage: readonly string[];
  /** The further tables of a comparison that stands alone. */
  readonly tables: readonly (readonly string[])[];
  /** Its fields in the JSON. */
  readonly record: object;
  /** One for each function and allocator. A column such as `executed.spills` is a path. */
  readonly rows: readonly object[];
  readonly columns: readonly string[];
  readonly totals: readonly Total[];
  /** Saves each allocator's first failure, and gives the lines that show them. */
  readonly reportFailures: () => string[];
}

export type Show = (text: string) => void;

export interface Way<Entrant extends Named> {
  /** Those that the request gives totals of. */
  readonly measures: readonly string[];
  /** What a sweep and a plot show, unless `--measure` chooses. */
  readonly mainMeasure: string;
  load(entry: string): Promise<Entrant>;
  /** Reads the inputs, and does all that the points share. */
  prepare(
    files: readonly string[],
    entrants: readonly Entrant[],
    show: Show,
  ): { readonly setting: object; measure(point: Point<Entrant>, show: Show): Outcome };
}

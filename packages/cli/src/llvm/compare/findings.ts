/** What a comparison through LLVM finds. Each figure is read from llc's finished code, in one way for all entrants. */
import { geometricMean } from '@placement/lab';
import type { LlvmTarget } from '@placement/llvm-bridge';
import type { LeftFunction } from '../../build/report.js';
import { countTotals, ratio, timeTotal, type Total } from '../../lab/report/totals.js';
import type { Behaviour } from '../../lab/running/executable.js';
import type { Execution } from '../../lab/running/run-builds.js';
import { addTally, emptyTally, type Kind, KINDS, type Tally } from '../counting/tally.js';

/** `written` counts each instruction once, and `executed` as often as it ran. */
export type Measure = 'written' | 'executed';
export type Figures = Readonly<Partial<Record<Measure, Tally>>>;
type Ratios = Readonly<Record<Kind, number | null>>;

export interface EntrantFailure {
  readonly contestant: string;
  /** A function's, or else the whole file has failed. */
  readonly name: string | null;
  readonly message: string;
  /** The lines that say how to repeat it. */
  readonly save?: () => string;
}

export interface FileFindings {
  readonly file: string;
  readonly target: LlvmTarget;
  /** Those that each entrant has allocated, so that no failure can look like a saving. The results are by entrant. */
  readonly functions: readonly { readonly name: string; readonly results: readonly Figures[] }[];
  readonly leftToLlvm: readonly LeftFunction[];
  readonly failures: readonly EntrantFailure[];
  readonly fallbacks: readonly { readonly contestant: string; readonly name: string; readonly reason: string }[];
  /** What the program did, under each entrant alike. */
  readonly run?: Behaviour;
  /** By entrant, under `--time`. */
  readonly executions?: readonly Execution[];
}

export interface Standing {
  readonly contestant: string;
  readonly files: readonly { readonly file: string; readonly totals: Tally; readonly ratios: Ratios }[];
  readonly geometricMean: Ratios;
}

/** By entrant, over the files in which some function is compared. Each ratio is to the first entrant. */
export function standingsOf(
  contestants: readonly string[],
  all: readonly FileFindings[],
  measure: Measure,
): Standing[] {
  const compared = all.filter(({ functions }) => functions.length > 0);
  return contestants.map((contestant, which) => {
    const files = compared.map(({ file, functions }) => {
      const [baseline, totals] = [0, which].map((entrant) =>
        functions.reduce((sum, { results }) => addTally(sum, results[entrant][measure] ?? emptyTally()), emptyTally()),
      );
      return { file, totals, ratios: byKind((kind) => ratio(totals[kind], baseline[kind])) };
    });
    return {
      contestant,
      files,
      geometricMean: byKind((kind) => geometricMean(files.map((each) => each.ratios[kind]))),
    };
  });
}

function byKind(ratioOf: (kind: Kind) => number | null): Ratios {
  const [instructions, spills, reloads, moves] = KINDS.map(ratioOf);
  return { instructions, spills, reloads, moves };
}

export function totalsOf(
  contestants: readonly string[],
  all: readonly FileFindings[],
  measures: readonly Measure[],
): Total[] {
  const counts = measures.flatMap((measure) =>
    standingsOf(contestants, all, measure).flatMap(({ contestant: allocator, files }) =>
      files.flatMap(({ file, totals }) => countTotals({ file, allocator }, measure, totals)),
    ),
  );
  const times = all.flatMap(({ file, executions = [] }) =>
    executions.flatMap((result, which) =>
      'timings' in result && result.timings
        ? timeTotal({ file, allocator: contestants[which] }, 'runTime', result.timings)
        : [],
    ),
  );
  return [...counts, ...times];
}

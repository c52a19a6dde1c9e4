/**
 * Gives the solver only objectives that it can resolve. Its tolerances are absolute: it takes a cost of 1e20 for
 * infinite, and one of 1e-7 for none. Frequencies may be anything, so the costs are counted in a unit that suits the best
 * solution so far.
 *
 * Where the costs lie too far apart for any one unit, they are settled a few digits at a time, largest first. A round
 * minimises the whole units alone. The next one charges for each unit above that minimum, and for the remainders. So each
 * solution's cost falls by the same amount, and the optimum stays where it was.
 */
import type { Place } from '@placement/contracts';
import type { Highs } from 'highs';
import type { Formulation } from './formulation.js';
import type { Term } from './integer-program.js';

/** The solver is trusted with costs down to this share of the total. */
const FINEST_SHARE = 2 ** -30;
/** About how many units the best solution costs, in the last round and in one before it. */
const LAST_ROUND_UNITS = 2 ** 20;
const COARSE_ROUND_UNITS = 2 ** 12;
/** In units, how far a solution's exact cost may lie above the solver's bound. */
const TOLERANCE = 1e-4;

export interface Finding {
  readonly homes: readonly Place[];
  readonly status: 'proved' | 'out-of-time' | 'failed';
  readonly bound: number;
  /** Why it failed. */
  readonly reason?: string;
}

export class Search {
  /** What the rounds so far have shown that each solution costs, and have taken out of the program's costs. */
  private settled = 0;

  constructor(
    private readonly highs: Highs,
    private readonly formulation: Formulation,
    /** The best so far. */
    private homes: readonly Place[],
    private readonly isOutOfTime: () => boolean,
  ) {}

  run(): Finding {
    const { costs } = this.formulation.program;
    for (let previous = Infinity; ;) {
      const total = this.costOf(this.homes);
      if (total === 0) return { homes: this.homes, status: 'proved', bound: this.settled };
      if (total >= previous) return this.failure('it has too many costs that lie far apart');
      previous = total;
      // What costs more than a whole solution is in no better one.
      costs.forEach((cost, variable) => (costs[variable] = Math.min(cost, 2 * total)));
      const isLast = costs.every((cost) => cost === 0 || cost >= total * FINEST_SHARE);
      const unit = powerOfTwoNear(total / (isLast ? LAST_ROUND_UNITS : COARSE_ROUND_UNITS));
      const finding = this.runRound(unit, isLast);
      if (finding !== undefined) return finding;
    }
  }

  /** Gives nothing if another round is to follow. */
  private runRound(unit: number, isLast: boolean): Finding | undefined {
    const { formulation } = this;
    const { program } = formulation;
    const objective = program.costs.map((cost) => (isLast ? cost / unit : Math.floor(cost / unit)));
    const outcome = program.solve(this.highs, objective, this.valuesOf(this.homes), this.isOutOfTime);
    if (outcome.status !== 'optimal' && outcome.status !== 'interrupted') {
      return this.failure(`the solver ended with the status \`${outcome.status}\``);
    }
    const found = outcome.values === undefined ? this.homes : formulation.decode(outcome.values);
    if (this.costOf(found) <= this.costOf(this.homes)) this.homes = found;
    const { homes, settled } = this;
    if (outcome.status === 'interrupted')
      return { homes, status: 'out-of-time', bound: settled + outcome.bound * unit };
    const least = dot(objective, this.valuesOf(found));
    if (least > outcome.bound + (isLast ? TOLERANCE : 0.5))
      return this.failure("the solver's answer misses its own bound");
    if (isLast) return { homes, status: 'proved', bound: settled + this.costOf(homes) };
    this.settle(objective, least, unit);
    return undefined;
  }

  /** Each solution costs at least `least` whole units. From now on it pays only for those above that. */
  private settle(wholeUnits: readonly number[], least: number, unit: number): void {
    const { program } = this.formulation;
    const terms = wholeUnits.flatMap((units, variable): Term[] => (units > 0 ? [[variable, units]] : []));
    // No better solution has more units to spare. Without a limit on them the solver may never come back.
    const spare = Math.ceil(this.costOf(this.homes) / unit) - least;
    for (const [variable, units] of terms) program.costs[variable] -= units * unit;
    program.atMost([...terms, [program.integer(unit, spare), -1]], least);
    this.settled += least * unit;
  }

  private valuesOf(homes: readonly Place[]): number[] {
    return this.formulation.program.complete(this.formulation.encode(homes));
  }

  private costOf(homes: readonly Place[]): number {
    return dot(this.formulation.program.costs, this.valuesOf(homes));
  }

  private failure(reason: string): Finding {
    return { homes: this.homes, status: 'failed', bound: this.settled, reason };
  }
}

/** Dividing by one loses no digits. */
function powerOfTwoNear(amount: number): number {
  return Math.max(2 ** Math.ceil(Math.log2(amount)), Number.MIN_VALUE);
}

function dot(costs: readonly number[], values: readonly number[]): number {
  return costs.reduce((sum, cost, variable) => sum + cost * values[variable], 0);
}

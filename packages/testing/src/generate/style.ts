import type { Random } from '../random.js';
import { ALL_FEATURES, type Feature } from './features.js';

/** How often each of these appears, where it appears at all. */
const USUAL_RATES = {
  call: 0.15,
  safepoint: 0.15,
  copy: 0.2,
  undefinedValue: 0.04,
  remat: 0.12,
  binding: 0.15,
  redefinition: 0.3,
  parameter: 0.5,
  reference: 0.3,
  memoryBound: 0.05,
  frameHome: 0.25,
  fixed: 0.25,
  subset: 0.2,
  any: 0.3,
  stack: 0.06,
  state: 0.08,
  tie: 0.3,
  early: 0.2,
  late: 0.15,
  commutes: 0.4,
  clobber: 0.15,
  memoryLimit: 0.5,
  wideInstruction: 0.06,
  repeatedUse: 0.15,
  busyTerminator: 0.2,
  strayEdge: 0.4,
  unreachableBlock: 0.08,
};

type Habit = keyof typeof USUAL_RATES;

const FEATURE_RATE = 0.15;

/**
 * Each Problem leaves some features out and has others in excess, since a fault often needs a long run without the
 * features that hide it (swarm testing: Groce, Zhang, Eide, Chen and Regehr 2012).
 */
export class Style {
  private readonly rates = new Map<string, number>();

  constructor(
    readonly random: Random,
    features: readonly Feature[],
  ) {
    for (const [feature, rate] of Object.entries(USUAL_RATES)) {
      this.rates.set(feature, Math.min(0.8, rate * random.pick([0, 1, 1, 2])));
    }
    for (const feature of ALL_FEATURES) {
      if (features.includes(feature)) this.rates.set(feature, FEATURE_RATE * random.pick([0, 1, 1, 3]));
    }
  }

  wants(habit: Habit): boolean {
    return this.random.chance(this.rates.get(habit) ?? 0);
  }

  /** One that is switched off uses up no random number, so a seed's plain Problem stays as it is. */
  draws(feature: Feature, boost = 1): boolean {
    const rate = this.rates.get(feature);
    return rate !== undefined && this.random.chance(Math.min(0.8, rate * boost));
  }
}

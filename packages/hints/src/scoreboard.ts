import { type AllocatorInput, HintKind, isRegister, Registers } from '@placement/contracts';
import { newIntegers } from '@placement/contracts';
import type { RegisterSet, ValueId } from '@placement/contracts';
import type { Lineup } from './lineup.js';
import type { Occupancy } from './occupancy.js';
import { Scores } from './scores.js';

/** How many hints of partners, and of their partners, one choice may look at. */
const LOOK_AHEAD = 24;
/** A move that a partner might save later is less sure than one saved now. */
const DOUBT = 0.9;

/**
 * Adds up, for each register, the weight of the moves that taking it would save.
 *
 * A partner that is still to be placed speaks too, since it will follow if it can. In `a = load; b = add a(tied);
 * call b(rdi)`, `a` scores for `rdi`; were `b` to cross a call, `a` would score against the caller-saved registers.
 */
export class Scoreboard {
  /** Whether a hint of the values scored, or of a partner that may follow them, asks for a callee-saved register. */
  wantsCalleeSaved = false;
  private readonly scores = new Scores();
  private readonly heardIn: Int32Array;
  private round = 0;
  private lookAhead = 0;

  constructor(
    private readonly input: AllocatorInput,
    private readonly occupancy: Occupancy,
    private readonly isDecided: Uint8Array,
    private readonly lineup: Lineup | undefined,
  ) {
    this.heardIn = newIntegers(input.problem.valueCount);
  }

  /** Scores the free registers for values that are to share one. */
  score(values: readonly ValueId[], free: RegisterSet): void {
    this.round++;
    this.lookAhead = LOOK_AHEAD;
    this.wantsCalleeSaved = false;
    this.scores.reset(free);
    for (let index = 0; index < values.length; index++) this.heardIn[values[index]] = this.round;
    for (let index = 0; index < values.length; index++) this.hear(values[index], free, Infinity);
  }

  /** Those of the registers scored that have the highest score, once the `charged` ones have paid. */
  best(charged: RegisterSet, charge: number): RegisterSet {
    this.scores.add(charged, -charge);
    return this.scores.best();
  }

  /** No hint is worth more than `ceiling`, the lightest move on the way here: making that move would free it. */
  private hear(value: ValueId, viable: RegisterSet, ceiling: number): void {
    const { scores, lineup } = this;
    const { hints, machine } = this.input;
    const { hintKind, hintTarget, hintWeight } = hints.columns;
    for (let hint = hints.firstHint(value), end = hints.endHint(value); hint < end; hint++) {
      if (ceiling !== Infinity && this.lookAhead-- <= 0) return;
      const target = hintTarget[hint];
      const weight = hintWeight[hint] < ceiling ? hintWeight[hint] : ceiling;
      switch (hintKind[hint] as HintKind) {
        case HintKind.Register:
          if (Registers.has(viable, target)) scores.add(Registers.only(target), weight);
          break;
        case HintKind.Partner:
          this.hearPartner(target, viable, weight);
          break;
        case HintKind.Subset:
          scores.add(Registers.subtract(viable, machine.subsets[target].registers), -weight);
          break;
        case HintKind.CalleeSaved:
          this.wantsCalleeSaved = true;
          break;
        case HintKind.Rival: {
          const home = this.occupancy.homes.homeOf(target);
          if (isRegister(home) && Registers.has(viable, home)) scores.add(Registers.only(home), -weight);
          break;
        }
        case HintKind.Beside:
          if (lineup !== undefined) scores.add(Registers.subtract(viable, lineup.suiting(target, viable)), -weight);
          break;
        case HintKind.Claim:
          break;
      }
    }
  }

  private hearPartner(partner: ValueId, viable: RegisterSet, weight: number): void {
    const home = this.occupancy.homes.homeOf(partner);
    if (isRegister(home)) {
      if (Registers.has(viable, home)) this.scores.add(Registers.only(home), weight);
      return;
    }
    if (this.isDecided[partner] === 1 || this.heardIn[partner] === this.round || this.lookAhead <= 0) return;
    this.heardIn[partner] = this.round;
    const shared = this.occupancy.freeAmong(viable, partner);
    if (Registers.isEmpty(shared)) return;
    this.scores.add(Registers.subtract(viable, shared), -weight * DOUBT);
    this.hear(partner, shared, weight * DOUBT);
  }
}

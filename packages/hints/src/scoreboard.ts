import { type AllocatorInput, HintKind, isRegister, type RegisterId, Registers } from '@placement/contracts';
import { newIntegers, newReals } from '@placement/contracts';
import type { RegisterSet, ValueId } from '@placement/contracts';
import type { Occupancy } from './occupancy.js';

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
  private readonly scores: Float64Array;
  private readonly heardIn: Int32Array;
  /** The registers whose entry in `scores` holds. The others score 0. */
  private scored = Registers.none;
  /** The same registers, in the first `scoredCount` entries. */
  private readonly scoredList: RegisterId[] = [];
  private scoredCount = 0;
  private round = 0;
  private lookAhead = 0;
  private order: readonly RegisterId[] = [];

  constructor(
    private readonly input: AllocatorInput,
    private readonly occupancy: Occupancy,
    private readonly isDecided: Uint8Array,
  ) {
    this.scores = newReals(input.machine.registers.length);
    this.heardIn = newIntegers(input.problem.valueCount);
  }

  /** Scores the free registers for values that are to share one. */
  score(values: readonly ValueId[], free: RegisterSet): void {
    const { machine, problem } = this.input;
    const { order } = machine.classes[problem.classOf(values[0])];
    this.order = order;
    this.round++;
    this.lookAhead = LOOK_AHEAD;
    this.wantsCalleeSaved = false;
    this.scored = Registers.none;
    this.scoredCount = 0;
    for (let index = 0; index < values.length; index++) this.heardIn[values[index]] = this.round;
    for (let index = 0; index < values.length; index++) this.hear(values[index], free, Infinity);
  }

  /** Those of these registers that have the highest score, once the `charged` ones have paid. */
  bestOf(registers: RegisterSet, charged: RegisterSet, charge: number): RegisterSet {
    const { scores } = this;
    const unscored = Registers.subtract(registers, this.scored);
    let best = Registers.avoiding(unscored, charge > 0 ? charged : Registers.none);
    let highest = Registers.isEmpty(best)
      ? -Infinity
      : Registers.isEmpty(Registers.subtract(best, charged))
        ? -charge
        : 0;
    for (let index = 0; index < this.scoredCount; index++) {
      const register = this.scoredList[index];
      const score = scores[register] - (Registers.has(charged, register) ? charge : 0);
      if (score < highest || !Registers.has(registers, register)) continue;
      best = Registers.with(score > highest ? Registers.none : best, register);
      highest = score;
    }
    return best;
  }

  private add(registers: RegisterSet, weight: number): void {
    const { order } = this;
    for (let index = 0, rest = registers; index < order.length && !Registers.isEmpty(rest); index++) {
      if (!Registers.has(rest, order[index])) continue;
      this.addTo(order[index], weight);
      rest = Registers.without(rest, order[index]);
    }
  }

  private addTo(register: RegisterId, weight: number): void {
    if (Registers.has(this.scored, register)) this.scores[register] += weight;
    else {
      this.scores[register] = weight;
      this.scored = Registers.with(this.scored, register);
      this.scoredList[this.scoredCount++] = register;
    }
  }

  /** No hint is worth more than `ceiling`, the lightest move on the way here: making that move would free it. */
  private hear(value: ValueId, viable: RegisterSet, ceiling: number): void {
    const { hints, machine } = this.input;
    const { hintKind, hintTarget, hintWeight } = hints.columns;
    for (let hint = hints.firstHint(value), end = hints.endHint(value); hint < end; hint++) {
      if (ceiling !== Infinity && this.lookAhead-- <= 0) return;
      const target = hintTarget[hint];
      const weight = hintWeight[hint] < ceiling ? hintWeight[hint] : ceiling;
      switch (hintKind[hint] as HintKind) {
        case HintKind.Register:
          if (Registers.has(viable, target)) this.addTo(target, weight);
          break;
        case HintKind.Partner:
          this.hearPartner(target, viable, weight);
          break;
        case HintKind.Subset:
          this.add(Registers.subtract(viable, machine.subsets[target].registers), -weight);
          break;
        case HintKind.CalleeSaved:
          this.wantsCalleeSaved = true;
          break;
        case HintKind.Rival: {
          const home = this.occupancy.homes.homeOf(target);
          if (isRegister(home) && Registers.has(viable, home)) this.addTo(home, -weight);
          break;
        }
        case HintKind.Claim:
          break;
      }
    }
  }

  private hearPartner(partner: ValueId, viable: RegisterSet, weight: number): void {
    const home = this.occupancy.homes.homeOf(partner);
    if (isRegister(home)) {
      if (Registers.has(viable, home)) this.addTo(home, weight);
      return;
    }
    if (this.isDecided[partner] === 1 || this.heardIn[partner] === this.round || this.lookAhead <= 0) return;
    this.heardIn[partner] = this.round;
    const shared = this.occupancy.freeAmong(viable, partner);
    if (Registers.isEmpty(shared)) return;
    this.add(Registers.subtract(viable, shared), -weight * DOUBT);
    this.hear(partner, shared, weight * DOUBT);
  }
}

import { newBytes, newIntegers, NONE } from '@placement/contracts';
import { Effect, isLocal, type SsaFunction, type SsaOperand, type StepId } from '@placement/ir';
import type { Draft } from '../draft.js';

/** Drops what no effect depends on, cycles of phis included. */
export function removeDeadCode({ ssa, flow: { order } }: Draft): UseCounts {
  const uses = new UseCounts(ssa);
  for (let rank = order.length - 1; rank >= 0; rank--) uses.visitBackwards(ssa.terminatorOf(order[rank]));
  uses.sweep();
  return uses;
}

/** How many live steps read each local. */
export class UseCounts {
  private readonly counts: Int32Array;
  /** By local that has a def. */
  private readonly definitions: Int32Array;
  /** By local: its def was passed over as unused, and a use on a back edge may yet show otherwise. */
  private readonly isSkipped: Uint8Array;
  private readonly skipped: StepId[] = [];
  private readonly revived: StepId[] = [];

  constructor(private readonly ssa: SsaFunction) {
    this.counts = newIntegers(ssa.localCount);
    this.definitions = newIntegers(ssa.localCount);
    this.isSkipped = newBytes(ssa.localCount);
  }

  /** The def of an operand that is read just once, or `NONE`. */
  privateDefinition(operand: SsaOperand): StepId {
    if (!isLocal(operand) || this.counts[operand] !== 1) return NONE;
    return this.ssa.result(this.definitions[operand]) === operand ? this.definitions[operand] : NONE;
  }

  visitBackwards(terminator: StepId): void {
    const { ssa } = this;
    for (let step = terminator; step !== NONE; step = ssa.previous(step)) {
      const result = ssa.result(step);
      if (result !== NONE) this.definitions[result] = step;
      if ((result !== NONE && this.counts[result] > 0) || this.isLive(step)) this.countUses(step);
      else this.skipped.push(this.mark(step, 1));
    }
  }

  sweep(): void {
    for (let step = this.revived.pop(); step !== undefined; step = this.revived.pop()) this.countUses(step);
    for (let step = this.skipped.pop(); step !== undefined; step = this.skipped.pop()) {
      if (!this.isLive(step)) this.ssa.remove(step);
    }
  }

  private isLive(step: StepId): boolean {
    const { ssa } = this;
    for (let index = 0; index < ssa.resultCount(step); index++) {
      if (this.counts[ssa.resultAt(step, index)] > 0) return true;
    }
    return ssa.effectOf(step) === Effect.OrdersLoads;
  }

  private countUses(step: StepId): void {
    for (let index = this.ssa.operandCount(step) - 1; index >= 0; index--) {
      const operand = this.ssa.operand(step, index);
      if (!isLocal(operand) || this.counts[operand]++ > 0 || this.isSkipped[operand] === 0) continue;
      this.revived.push(this.mark(this.definitions[operand], 0));
    }
  }

  private mark(step: StepId, isSkipped: 0 | 1): StepId {
    for (let index = 0; index < this.ssa.resultCount(step); index++) {
      const result = this.ssa.resultAt(step, index);
      this.isSkipped[result] = isSkipped;
      this.definitions[result] = step;
    }
    return step;
  }
}

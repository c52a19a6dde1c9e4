import { earlyPoint, type InstructionTrait, type Liveness, type Problem, type ValueId } from '@placement/contracts';
import { newIntegers } from '@placement/contracts';

/** Counts the instructions with one trait, such as the calls, so that a range is checked in constant time. */
export class TraitIndex {
  private readonly before: Int32Array;

  constructor(problem: Problem, trait: InstructionTrait) {
    this.before = newIntegers(problem.instructionCount + 1);
    for (let instruction = 0; instruction < problem.instructionCount; instruction++) {
      this.before[instruction + 1] = this.before[instruction] + (problem.instructionIs(instruction, trait) ? 1 : 0);
    }
  }

  /** Whether the value lives through such an instruction, among those from `from` up to `to`. */
  isCrossedBy(liveness: Liveness, value: ValueId, from = 0, to = this.before.length - 1): boolean {
    for (let range = liveness.rangeReaching(value, earlyPoint(from)); range < liveness.endRange(value); range++) {
      const first = Math.max(from, liveness.firstCrossed(range));
      if (first >= to) break;
      if (this.before[first] < this.before[Math.min(to, liveness.endCrossed(range))]) return true;
    }
    return false;
  }
}

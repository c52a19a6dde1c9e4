import { earlyPoint, firstAbove, type InstructionId, type ValueId } from '@placement/contracts';
import type { RewriteInput } from './input.js';

/** Those of these instructions, which are in rising order, that the value lives through. */
export function crossedAmong(input: RewriteInput, value: ValueId, instructions: Int32Array): InstructionId[] {
  const { problem, liveness } = input;
  const crossed: InstructionId[] = [];
  for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
    let index = firstAbove(instructions, 0, instructions.length, liveness.firstCrossed(range) - 1);
    for (; index < instructions.length && instructions[index] < liveness.endCrossed(range); index++) {
      const instruction = instructions[index];
      const isNew = liveness.from(range) === earlyPoint(instruction) && problem.definesEarly(instruction, value);
      if (!isNew) crossed.push(instruction);
    }
  }
  return crossed;
}

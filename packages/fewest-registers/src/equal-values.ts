import { type AllocatorInput, InstructionTrait, Registers, type RegisterSet } from '@placement/contracts';
import { type Problem, type ValueId, ValueTrait } from '@placement/contracts';

const NEVER_COLOURED = ValueTrait.Rematerialisable | ValueTrait.MemoryBound | ValueTrait.Pinned;

export interface EqualValues {
  /** By value: the one that it is a copy of, or itself. Only leaders are coloured. */
  readonly leaders: Int32Array;
  /** By leader: the registers that suit all its copies too. */
  readonly allowed: readonly RegisterSet[];
}

/** Whether it takes part in the colouring. A constant has its turn afterwards. */
export function isColoured({ problem, liveness }: AllocatorInput, value: ValueId): boolean {
  return liveness.isEverLive(value) && !problem.valueIs(value, NEVER_COLOURED);
}

/** Where both ends of a copy have one def, they are equal wherever both are live, so one register holds both. */
export function findEqualValues(input: AllocatorInput): EqualValues {
  const { problem, masks } = input;
  const { valueClass, valueTraits } = problem.columns;
  const leaders = valueClass.map((_, value) => value);
  const allowed = Array.from(leaders, (value) => masks.of(value));
  const defCounts = countDefs(problem);
  for (const block of problem.flow.reversePostorder) {
    for (let at = problem.firstInstruction(block); at < problem.endInstruction(block); at++) {
      if (!problem.instructionIs(at, InstructionTrait.Copy)) continue;
      for (let def = problem.firstOperand(at); def < problem.endOperand(at); def += 2) {
        const [copy, source] = [problem.valueOf(def), leaders[problem.valueOf(def + 1)]];
        if (defCounts[copy] > 1 || defCounts[source] > 1 || !isColoured(input, copy)) continue;
        if (valueTraits[copy] !== valueTraits[source]) continue;
        const common = Registers.intersect(allowed[copy], allowed[source]);
        if (Registers.isEmpty(common)) continue;
        leaders[copy] = source;
        allowed[source] = common;
      }
    }
  }
  return { leaders, allowed };
}

function countDefs(problem: Problem): Int32Array {
  const counts = new Int32Array(problem.valueCount);
  for (const parameter of problem.columns.parameterValue) counts[parameter]++;
  for (let operand = 0; operand < problem.operandCount; operand++) {
    if (problem.isDef(operand)) counts[problem.valueOf(operand)]++;
  }
  return counts;
}

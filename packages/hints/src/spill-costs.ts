import { Constraint, type HinterInput, type InstructionId, type OperandId, Registers } from '@placement/contracts';
import { InstructionTrait, type Problem, type RegisterSetColumn, ValueTrait } from '@placement/contracts';
import { newBytes, newReals } from '@placement/contracts';
import { Price } from '@placement/costs';

// What one operand costs when its value has no register, where a load or a store of its own costs 1.
const INSTEAD_OF_A_MOVE = 0.25;
const IN_MEMORY = Price.stackAccess / Price.transfer;
const REMATERIALISED = 0.75;

/** Keeps every cost above zero, so that values which gain next to nothing still rank by weight. */
const LEAST_SHARE = 1 / 16;
const DEEPEST_LOOP = 8;
const LOOP_WEIGHTS = Array.from({ length: DEEPEST_LOOP + 1 }, (_, depth) => 10 ** depth);

/** By value, what it loses without a register: its weight, less for operands that need no load or store of their own. */
export function spillCosts(input: HinterInput, pools: RegisterSetColumn): Float64Array {
  const { problem, weights } = input;
  const weighted = newReals(problem.valueCount);
  const undiscounted = newReals(problem.valueCount);
  const { operandValue, operandConstraint, valueTraits } = problem.columns;
  const isOverwritten = overwrittenOperands(problem);
  for (let block = 0; block < problem.blockCount; block++) {
    if (!problem.flow.isReachable(block)) continue;
    const loopWeight = LOOP_WEIGHTS[Math.min(weights.loopDepthOf(block), DEEPEST_LOOP)];
    const end = problem.firstOperand(problem.endInstruction(block));
    for (let operand = problem.firstOperand(problem.firstInstruction(block)); operand < end; operand++) {
      const constraint = operandConstraint[operand];
      if (constraint === Constraint.State) continue;
      const value = operandValue[operand];
      const isPlain = constraint === Constraint.Register && isOverwritten[operand] === 0 && valueTraits[value] === 0;
      const cost = isPlain
        ? 1
        : operandCost(input, pools, problem.flow.instructionOf(operand), operand, isOverwritten[operand] === 1);
      undiscounted[value] += loopWeight;
      weighted[value] += cost * loopWeight;
    }
  }
  for (let value = 0; value < problem.valueCount; value++) {
    const share = undiscounted[value] === 0 ? IN_MEMORY : weighted[value] / undiscounted[value];
    weighted[value] = weights.of(value) * Math.max(share, LEAST_SHARE);
  }
  return weighted;
}

function operandCost(
  { problem, liveness }: HinterInput,
  pools: RegisterSetColumn,
  instruction: InstructionId,
  operand: OperandId,
  isOverwritten: boolean,
): number {
  const value = problem.valueOf(operand);
  const governor = problem.governorOf(instruction, operand);
  const constraint = problem.constraintOf(governor);
  const isMovedAnyway =
    constraint === Constraint.Fixed
      ? !Registers.has(pools[value], problem.detailOf(governor))
      : isOverwritten && liveness.crosses(value, instruction);
  if (problem.valueIs(value, ValueTrait.Rematerialisable)) {
    // Its def is dropped, which is a gain.
    if (problem.isDef(operand)) return -REMATERIALISED;
    return isMovedAnyway ? 0 : REMATERIALISED;
  }
  if (isMovedAnyway) return INSTEAD_OF_A_MOVE;
  return constraint === Constraint.Any || constraint === Constraint.Stack ? IN_MEMORY : 1;
}

/** Marks each input that a result is tied to, unless another could take its place. */
function overwrittenOperands(problem: Problem): Uint8Array {
  const { operandConstraint } = problem.columns;
  const marks = newBytes(problem.operandCount);
  for (let operand = 0; operand < operandConstraint.length; operand++) {
    if (operandConstraint[operand] !== Constraint.Tied) continue;
    const instruction = problem.flow.instructionOf(operand);
    if (!problem.instructionIs(instruction, InstructionTrait.Commutes))
      marks[problem.governorOf(instruction, operand)] = 1;
  }
  return marks;
}

import { type AllocatorInput, Constraint, earlyPoint, type InstructionId, latePoint } from '@placement/contracts';
import { InstructionTrait, type OperandId, Registers, Role } from '@placement/contracts';
import type { Groups } from './groups.js';
import { Affinity, type Bundle, type Piece, type Pieces, Stage } from './piece.js';

/**
 * The rewriter stages the operands of a piece that stays on the stack. Where no register is free it has to borrow one,
 * at two more edits. So each such operand gets a tiny piece that outweighs all others, to keep a register free for it.
 */
export function stagingPieces(
  input: AllocatorInput,
  pieces: Pieces,
  bundle: Bundle,
  operands: readonly OperandId[],
  groups: Groups | undefined,
): Piece[] {
  const { occurrences, flow } = input.problem;
  const staging: Piece[] = [];
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    const instruction = occurrences.instructionOf(operand);
    if (!flow.isReachable(flow.blockOf(instruction)) || !isStaged(input, bundle, instruction, operand)) continue;
    const piece = stagingPiece(input, pieces, bundle, instruction, operand, copyOf(groups?.affinityAt(operand)));
    groups?.adopt(piece);
    staging.push(piece);
  }
  return staging;
}

/** Those of a piece that is a whole bundle. */
export function operandsOf({ problem: { occurrences } }: AllocatorInput, { bundle: { values } }: Piece): OperandId[] {
  const operands: OperandId[] = [];
  for (let member = 0; member < values.length; member++) {
    const value = values[member];
    for (let index = 0; index < occurrences.count(value); index++) operands.push(occurrences.operandOf(value, index));
  }
  return operands;
}

function isStaged(
  { problem }: AllocatorInput,
  bundle: Bundle,
  instruction: InstructionId,
  operand: OperandId,
): boolean {
  // A copy needs no staging, and a call has the registers that it destroys.
  if (problem.instructionIs(instruction, InstructionTrait.Copy | InstructionTrait.Call)) return false;
  if (bundle.isRematerialisable && problem.isDef(operand)) return false;
  switch (problem.constraintOf(problem.governorOf(instruction, operand))) {
    case Constraint.Register:
    case Constraint.Subset:
      break;
    case Constraint.Any:
      if (problem.memoryLimitOf(instruction) > 0 && !bundle.isRematerialisable) return false;
      break;
    default:
      return false;
  }
  // A tied use is loaded straight into the register of its def. This comes last, since few operands get so far.
  for (let other = problem.firstOperand(instruction); other < problem.endOperand(instruction); other++) {
    if (other !== operand && problem.governorOf(instruction, other) === operand) return false;
  }
  return true;
}

/** The spilled piece keeps its own, for a second chance. */
function copyOf(affinity: Affinity | undefined): Affinity | undefined {
  if (affinity === undefined) return undefined;
  const copy = new Affinity(affinity.point, affinity.weight, affinity.wanted);
  copy.operand = affinity.operand;
  return copy;
}

function stagingPiece(
  input: AllocatorInput,
  pieces: Pieces,
  bundle: Bundle,
  instruction: InstructionId,
  operand: OperandId,
  affinity: Affinity | undefined,
): Piece {
  const { machine, problem, masks } = input;
  const governor = problem.governorOf(instruction, operand);
  const from = problem.roleOf(governor) === Role.Def ? latePoint(instruction) : earlyPoint(instruction);
  const to = problem.roleOf(operand) === Role.Use ? latePoint(instruction) : earlyPoint(instruction + 1);
  const unreserved = masks.over(problem.valueOf(operand), instruction, instruction + 1);
  const allowed = Registers.intersect(problem.registersFor(machine, governor), unreserved);
  pieces.addRange(from, to);
  const piece = pieces.add(bundle, allowed, Number.MAX_VALUE, affinity);
  piece.stage = Stage.Staging;
  return piece;
}

import { Constraint, Fields, HintKind, InstructionTrait, NONE, Registers } from '@placement/contracts';
import type {
  BlockId,
  EdgeId,
  Hinter,
  HinterInput,
  Hints,
  InstructionId,
  OperandId,
  ValueId,
} from '@placement/contracts';
import { Price } from '@placement/costs';
import { overlap } from '@placement/interference';
import { HintsBuilder } from './hints-builder.js';

/** Which hints to do without, so as to measure what each kind is worth. */
export interface HinterOptions {
  /** The kinds of hint to leave out. A claim is on a hinted register, so leaving out `Register` leaves out both. */
  readonly without?: readonly HintKind[];
}

const OPTIONS = new Fields<HinterOptions>({ without: 'array' });

/** `computeHints`, less some kinds of hint. */
export function createHinter(options: HinterOptions = {}): Hinter {
  OPTIONS.check('options of createHinter', options);
  const { without = [] } = options;
  for (const kind of without) {
    if (typeof HintKind[kind] !== 'string') throw new RangeError(`\`without\` lists ${kind}, which is no HintKind`);
  }
  const unwanted = without.reduce((kinds, kind) => kinds | (1 << kind), 0);
  return (input) => new HintFinder(input, unwanted).find();
}

/** The usual hints phase, which gives every kind of hint. */
export const computeHints: Hinter = createHinter();

/** Either of two inputs that commute saves the move. The likelier one must win, so the other weighs a little less. */
const SECOND_CHOICE = 0.75;
const FEW_RANGES = 16;

/**
 * Finds each move that a lucky choice of register would remove, and weighs it by how often it runs.
 * A hint that could never be followed is left out: a register outside the value's mask, or a partner that overlaps it.
 */
class HintFinder {
  private readonly hints: HintsBuilder;
  /** By pair. Two variables with many ranges may meet at as many instructions. */
  private overlaps: Map<number, boolean> | undefined = undefined;

  constructor(
    private readonly input: HinterInput,
    unwanted: number,
  ) {
    this.hints = new HintsBuilder(input.problem.valueCount, unwanted);
  }

  find(): Hints {
    const { problem, weights, masks } = this.input;
    const blocks = problem.flow.reversePostorder;
    const hasArguments = problem.columns.argumentValue.length > 0;
    for (let rank = 0; rank < blocks.length; rank++) {
      const block = blocks[rank];
      this.hintBlock(block, weights.frequencyOf(block));
      if (problem.hasRareColumns) this.hintLineups(block, weights.frequencyOf(block));
      if (!hasArguments) continue;
      for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) this.hintEdge(edge);
    }
    const saveWeight = (Price.save / Price.move) * weights.frequencyOf(0);
    for (let value = 0; value < problem.valueCount; value++) {
      if (masks.crossesCall(value)) this.hints.add(value, HintKind.CalleeSaved, 0, saveWeight);
      this.hints.claimFavourite(value);
    }
    return this.hints.build();
  }

  private hintBlock(block: BlockId, frequency: number): void {
    const { problem } = this.input;
    const { operandConstraint, instructionTraits } = problem.columns;
    const { operandInstruction } = problem.flow;
    const end = problem.endOperand(problem.terminatorOf(block));
    for (let operand = problem.firstOperand(problem.firstInstruction(block)); operand < end; operand++) {
      const constraint: Constraint = operandConstraint[operand];
      if (constraint === Constraint.Register) continue;
      const instruction = operandInstruction[operand];
      if (constraint !== Constraint.Any) this.hintOperand(instruction, operand, frequency);
      else if (instructionTraits[instruction] === InstructionTrait.Copy && problem.isDef(operand))
        this.relate(HintKind.Partner, problem.valueOf(operand), problem.valueOf(operand + 1), frequency);
    }
  }

  /** A member of a group would like to be beside the others, and an operand with a part in a register that has it. */
  private hintLineups(block: BlockId, frequency: number): void {
    const { problem } = this.input;
    const end = problem.endOperand(problem.terminatorOf(block));
    for (let operand = problem.firstOperand(problem.firstInstruction(block)); operand < end; operand++) {
      if (needsLineup(this.input, operand))
        this.hints.add(problem.valueOf(operand), HintKind.Beside, operand, frequency);
    }
  }

  /** A block parameter and its arguments are the pieces of one variable. */
  private hintEdge(edge: EdgeId): void {
    const { problem, weights } = this.input;
    const target = problem.targetOf(edge);
    // On a sealed edge the copy would be a store and a reload.
    const price = problem.flow.isSealed(edge) ? Price.storeAndReload / Price.move : 1;
    for (let index = 0; index < problem.parameterCount(target); index++) {
      this.relate(
        HintKind.Partner,
        problem.parameterOf(target, index),
        problem.argumentOf(edge, index),
        weights.edgeFrequency(problem, edge) * price,
      );
    }
  }

  private hintOperand(instruction: InstructionId, operand: OperandId, frequency: number): void {
    const { problem, masks } = this.input;
    const value = problem.valueOf(operand);
    const governor = problem.governorOf(instruction, operand);
    const constraint = problem.constraintOf(governor);
    const detail = problem.detailOf(governor);
    if (constraint === Constraint.Fixed) {
      if (Registers.has(masks.of(value), detail)) this.hints.add(value, HintKind.Register, detail, frequency);
      return;
    }
    if (constraint === Constraint.Subset) this.hints.add(value, HintKind.Subset, detail, frequency);
    if (governor !== operand) this.hintTie(instruction, value, governor, frequency);
  }

  private hintTie(instruction: InstructionId, result: ValueId, tiedUse: OperandId, frequency: number): void {
    const { problem } = this.input;
    const tied = problem.valueOf(tiedUse);
    const left = problem.commutingOperand(instruction, 0);
    const right = problem.commutingOperand(instruction, 1);
    const otherUse = tiedUse === left ? right : tiedUse === right ? left : NONE;
    const other = otherUse === NONE ? tied : problem.valueOf(otherUse);
    if (tied === result || other === result) return;
    this.hintRivals(instruction, result, tied, other, frequency);
    const likelier = this.isLikelierPartner(other, tied) ? other : tied;
    const isPaired = this.relate(HintKind.Partner, result, likelier, frequency);
    if (other !== tied)
      this.relate(
        HintKind.Partner,
        result,
        likelier === tied ? other : tied,
        frequency * (isPaired ? SECOND_CHOICE : 1),
      );
  }

  /** In `a = b - c`, tied to `b`, were `a` in `c`'s register, the result would have to be made elsewhere and moved. */
  private hintRivals(
    instruction: InstructionId,
    result: ValueId,
    tied: ValueId,
    other: ValueId,
    frequency: number,
  ): void {
    const { problem } = this.input;
    for (let operand = problem.firstOperand(instruction); operand < problem.endOperand(instruction); operand++) {
      const input = problem.valueOf(operand);
      if (problem.isDef(operand) || input === tied || input === other) continue;
      this.relate(HintKind.Rival, result, input, frequency);
    }
  }

  /** An input that has preferences already, or else the heavier one, is the accumulator rather than a temporary. */
  private isLikelierPartner(value: ValueId, rival: ValueId): boolean {
    const { weights } = this.input;
    return (this.hints.countOf(value) - this.hints.countOf(rival) || weights.of(value) - weights.of(rival)) > 0;
  }

  /** Does nothing, and says so, if the two could never share a register. */
  private relate(kind: HintKind, first: ValueId, second: ValueId, frequency: number): boolean {
    const { problem } = this.input;
    if (first === second || problem.classOf(first) !== problem.classOf(second)) return false;
    if (this.overlap(first, second)) return false;
    this.hints.add(first, kind, second, frequency);
    this.hints.add(second, kind, first, frequency);
    return true;
  }

  private overlap(first: ValueId, second: ValueId): boolean {
    const { problem, liveness } = this.input;
    if (liveness.endRange(first) - liveness.firstRange(first) <= FEW_RANGES) return overlap(liveness, first, second);
    const key = first * problem.valueCount + second;
    const known = (this.overlaps ??= new Map());
    const overlaps = known.get(key) ?? overlap(liveness, first, second);
    known.set(key, overlaps);
    return overlaps;
  }
}

/** Whether a group, a part or a further subset narrows the operand's choice of register. */
function needsLineup({ machine, problem }: HinterInput, operand: OperandId): boolean {
  const governor = problem.governorOf(problem.flow.instructionOf(operand), operand);
  if (problem.groupOf(governor) !== NONE) return true;
  const tied = problem.tiedDefOf(governor);
  const hasPart = problem.hasPart(governor) || (tied !== NONE && problem.hasPart(tied));
  if (!hasPart && problem.extraSubsetOf(governor) === NONE) return false;
  if (problem.constraintOf(governor) === Constraint.Fixed) return false;
  const registers = problem.registersFor(machine, governor);
  const { allocatable } = machine.classes[problem.classOf(problem.valueOf(operand))];
  return !Registers.isEmpty(registers) && registers !== allocatable;
}

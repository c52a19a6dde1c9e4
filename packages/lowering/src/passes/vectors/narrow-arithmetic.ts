/**
 * C widens bytes to `int` before it computes, and lanes of twice the width take twice the registers. This computes in
 * the narrowest lanes that hold the result, and extends that.
 *
 *     abs(zext.v16i32 a - zext.v16i32 b)      ==>      zext.v16i32 abs(zext.v16i16 a - zext.v16i16 b)
 */
import { NONE } from '@placement/contracts';
import { bitsOf, integerType, isVector, laneTypeOf, Op, StepWriter, withLanesOf } from '@placement/ir';
import type { SsaFunction, SsaOperand, StepId } from '@placement/ir';

/** `steps` are all that have a vector, each after the defs of its operands but for phis. Returns whether it changed any. */
export function narrowArithmetic(ssa: SsaFunction, steps: readonly StepId[]): boolean {
  const before = ssa.stepCount;
  const narrower = new Narrower(ssa, steps);
  for (const step of steps) narrower.visit(step);
  return ssa.stepCount > before;
}

class Narrower {
  private readonly writer: StepWriter;
  private readonly useCounts = new Map<SsaOperand, number>();
  /** By result. Each has one use, and so goes when that is narrowed. */
  private readonly extensions = new Map<SsaOperand, StepId>();

  constructor(
    private readonly ssa: SsaFunction,
    steps: readonly StepId[],
  ) {
    this.writer = new StepWriter(ssa);
    for (const step of steps) {
      for (const operand of ssa.argumentsOf(step)) this.useCounts.set(operand, (this.useCounts.get(operand) ?? 0) + 1);
    }
  }

  visit(step: StepId): void {
    const { ssa } = this;
    const op = ssa.opOf(step);
    if (op === Op.Zext || op === Op.Sext) this.note(step);
    else if (op === Op.Intrinsic && ssa.intrinsicOf(step) === 'abs') this.narrowMagnitude(step);
    else if (op === Op.Add || op === Op.Sub || op === Op.Mul) this.narrowBinary(step, op);
  }

  private note(extension: StepId): void {
    const result = this.ssa.result(extension);
    if (this.useCounts.get(result) === 1 && isVector(this.ssa.typeOf(result))) this.extensions.set(result, extension);
  }

  /** Of one that stands in the user's block, and so runs as often. */
  private extensionOf(operand: SsaOperand, user: StepId): StepId {
    const step = this.extensions.get(operand);
    return step !== undefined && this.ssa.blockOf(step) === this.ssa.blockOf(user) ? step : NONE;
  }

  private laneBitsOf(operand: SsaOperand): number {
    return bitsOf(laneTypeOf(this.ssa.typeOf(operand)));
  }

  private extendInstead(step: StepId, op: Op, narrow: SsaOperand): void {
    const extension = this.writer.blank(op, this.ssa.result(step), 1);
    this.ssa.setOperand(extension, 0, narrow);
    this.note(extension);
  }

  /** Even the least value's magnitude fits, as an unsigned one. */
  private narrowMagnitude(step: StepId): void {
    const { ssa, writer } = this;
    const extension = this.extensionOf(ssa.operand(step, 0), step);
    if (extension === NONE || ssa.opOf(extension) !== Op.Sext || this.laneBitsOf(ssa.inputOf(extension)) < 8) return;
    const source = ssa.inputOf(extension);
    ssa.remove(extension);
    this.extendInstead(step, Op.Zext, writer.replacing(step).intrinsic('abs', [source], [ssa.typeOf(source)])[0]);
  }

  private narrowBinary(step: StepId, op: Op): void {
    const { ssa, writer } = this;
    const [left, right] = ssa.argumentsOf(step).map((operand) => this.extensionOf(operand, step));
    if (op === Op.Add && (this.subtractsMask(step, right, 0) || this.subtractsMask(step, left, 1))) return;
    if (left === NONE || right === NONE || ssa.opOf(left) !== ssa.opOf(right)) return;
    const [kind, sources] = [ssa.opOf(left), [ssa.inputOf(left), ssa.inputOf(right)]];
    const bits = this.laneBitsOf(sources[0]);
    if (bits < 8 || bits !== this.laneBitsOf(sources[1]) || this.laneBitsOf(ssa.result(step)) < 4 * bits) return;
    const type = withLanesOf(ssa.typeOf(sources[0]), integerType(2 * bits));
    ssa.remove(left);
    ssa.remove(right);
    writer.replacing(step);
    const [one, other] = sources.map((source) => writer.convert(kind, source, type));
    this.extendInstead(step, op === Op.Sub ? Op.Sext : kind, writer.binary(op, one, other));
  }

  /** A mask holds minus one where it is true, so a count needs no `and`. */
  private subtractsMask(sum: StepId, extension: StepId, totalAt: number): boolean {
    const { ssa, writer } = this;
    if (extension === NONE || ssa.opOf(extension) !== Op.Zext || this.laneBitsOf(ssa.inputOf(extension)) > 1)
      return false;
    const [total, result] = [ssa.operand(sum, totalAt), ssa.result(sum)];
    ssa.remove(extension);
    const signs = writer.replacing(sum).convert(Op.Sext, ssa.inputOf(extension), ssa.typeOf(result));
    writer.copy(result, writer.binary(Op.Sub, total, signs));
    return true;
  }
}

import { NONE } from '@placement/contracts';
import { type Access, bitsOf, direct, type LocalId, Op } from '@placement/ir';
import { type Predicate, type SsaFunction, type SsaOperand, StepWriter, type Type } from '@placement/ir';
import { foldBinary, foldCompare, foldConvert, foldSelect, standsReversed } from './clean/fold.js';
import type { Draft } from './draft.js';

/** A bigint stands for a constant of the other operand's type. */
export type Input = SsaOperand | bigint;

/** Writes instructions and gives their values. It folds what it can, so an expansion need not mind its special cases. */
export class Builder {
  readonly ssa: SsaFunction;
  /** It says where the instructions go, and writes terminators and whatever must not be folded. */
  readonly writer: StepWriter;

  constructor(readonly draft: Draft) {
    this.ssa = draft.ssa;
    this.writer = new StepWriter(draft.ssa);
  }

  typeOf(operand: SsaOperand): Type {
    return this.ssa.typeOf(operand);
  }

  bitsOf(operand: SsaOperand): number {
    return bitsOf(this.typeOf(operand));
  }

  constant(type: Type, value: bigint): SsaOperand {
    return this.ssa.ofBits(type, value);
  }

  copy(result: LocalId, value: SsaOperand): void {
    this.writer.copy(result, value);
  }

  binary(op: Op, left: SsaOperand, input: Input): SsaOperand {
    const right = this.operandOf(this.typeOf(left), input);
    if (standsReversed(op, left, right)) return this.binary(op, right, left);
    const folded = foldBinary(this.ssa, op, left, right);
    return folded !== NONE ? folded : this.writer.binary(op, left, right);
  }

  shift(op: Op.Shl | Op.Lshr | Op.Ashr, value: SsaOperand, count: number): SsaOperand {
    return this.binary(op, value, BigInt(count));
  }

  negate(value: SsaOperand): SsaOperand {
    return this.binary(Op.Sub, this.constant(this.typeOf(value), 0n), value);
  }

  not(value: SsaOperand): SsaOperand {
    return this.binary(Op.Xor, value, -1n);
  }

  /** All ones if the value is negative, and else zero. */
  signOf(value: SsaOperand): SsaOperand {
    return this.shift(Op.Ashr, value, this.bitsOf(value) - 1);
  }

  compare(predicate: Predicate, left: SsaOperand, input: Input): SsaOperand {
    const right = this.operandOf(this.typeOf(left), input);
    const folded = foldCompare(this.ssa, predicate, left, right);
    return folded !== NONE ? folded : this.writer.compare(predicate, left, right);
  }

  select(condition: SsaOperand, whenTrue: SsaOperand, input: Input): SsaOperand {
    const whenFalse = this.operandOf(this.typeOf(whenTrue), input);
    const folded = foldSelect(this.ssa, condition, whenTrue, whenFalse);
    return folded !== NONE ? folded : this.writer.select(condition, whenTrue, whenFalse);
  }

  convert(op: Op, value: SsaOperand, type: Type): SsaOperand {
    const folded = foldConvert(this.ssa, op, value, type);
    return folded !== NONE ? folded : this.writer.convert(op, value, type);
  }

  /** Truncates or extends an integer. */
  resize(value: SsaOperand, type: Type, signed = false): SsaOperand {
    const extension = signed ? Op.Sext : Op.Zext;
    return this.convert(bitsOf(type) < this.bitsOf(value) ? Op.Trunc : extension, value, type);
  }

  offset(base: SsaOperand, offset: number): SsaOperand {
    return this.writer.offset(base, offset);
  }

  load(type: Type, address: SsaOperand, access: Access): SsaOperand {
    return this.writer.load(type, address, access);
  }

  store(address: SsaOperand, value: SsaOperand, access: Access): void {
    this.writer.store(address, value, access);
  }

  /** The low and the high half of the product of two `i64`s. */
  multiplyWide(left: SsaOperand, right: SsaOperand, signed: boolean): SsaOperand[] {
    return this.writer.intrinsic(signed ? 'smul_wide' : 'umul_wide', [left, right], ['i64', 'i64']);
  }

  /** Calls a function of libc, libm, libgcc or libatomic. */
  callLibrary(name: string, inputs: readonly SsaOperand[], resultType: Type, variadic = false): SsaOperand {
    const result = this.ssa.addLocal(resultType);
    const parameters = inputs.map((input) => direct(this.typeOf(input)));
    this.writer.call([result], this.ssa.symbol(name), inputs, { parameters, results: [direct(resultType)], variadic });
    return result;
  }

  refuse(what: string): never {
    return this.draft.refuse(this.writer.position, what);
  }

  protected operandOf(type: Type, input: Input): SsaOperand {
    return typeof input === 'bigint' ? this.constant(type, input) : input;
  }
}

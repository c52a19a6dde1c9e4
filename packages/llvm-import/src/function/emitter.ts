import { NONE } from '@placement/contracts';
import {
  bitsOf,
  integerType,
  isFloat,
  isLocal,
  isVector,
  laneTypeOf,
  Op,
  withLanesOf,
  StepWriter,
} from '@placement/ir';
import type { IntegerConstant, IntrinsicName, LocalId, ModuleError, Passed } from '@placement/ir';
import type { SsaFunction, SsaOperand, Type } from '@placement/ir';
import type { TextReader } from '../syntax/type-reader.js';
import type { ScalarOrValue, Value } from './value.js';

/** An operand from here on stands for a value that is used before its definition. No function has so many locals. */
export const FIRST_PLACEHOLDER = 1 << 29;

/** Appends steps to a block. It folds only what the importer's own expansions would leave behind. */
export class Emitter extends StepWriter {
  private readonly placeholderTypes: Type[] = [];
  /** By the result of each `fneg`: its operand. */
  private negated: Map<SsaOperand, SsaOperand> | undefined = undefined;

  constructor(
    private readonly text: TextReader,
    ssa: SsaFunction,
  ) {
    super(ssa);
  }

  /** At the LLVM instruction that is being read. */
  error(reason: string): ModuleError {
    return this.text.scanner.error(reason, this.position);
  }

  newLocals(passed: readonly Passed[]): LocalId[] {
    const locals: LocalId[] = [];
    for (let index = 0; index < passed.length; index++) locals.push(this.ssa.addLocal(passed[index].type));
    return locals;
  }

  newPlaceholder(type: Type): SsaOperand {
    return FIRST_PLACEHOLDER + this.placeholderTypes.push(type) - 1;
  }

  override typeOf(operand: SsaOperand): Type {
    return operand < FIRST_PLACEHOLDER ? this.ssa.typeOf(operand) : this.placeholderTypes[operand - FIRST_PLACEHOLDER];
  }

  asValue(value: ScalarOrValue): Value {
    return typeof value === 'number' ? { type: this.text.types.of(this.typeOf(value)), parts: [value] } : value;
  }

  integer(type: IntegerConstant['type'], value: bigint | number): SsaOperand {
    return this.ssa.integer(type, value);
  }

  /** A number of the operand's type, which is an integer's, in each lane if it has lanes. */
  numberLike(operand: SsaOperand, value: bigint | number): SsaOperand {
    return this.ssa.ofBits(this.integersLike(operand), BigInt(value));
  }

  zero(type: Type): SsaOperand {
    return this.ssa.ofBits(type, 0n);
  }

  override convert(op: Op, value: SsaOperand, type: Type): SsaOperand {
    const folded = isLocal(value) ? NONE : this.convertConstant(op, value, type);
    return folded !== NONE ? folded : super.convert(op, value, type);
  }

  bitcast(value: SsaOperand, type: Type): SsaOperand {
    return this.typeOf(value) === type ? value : this.convert(Op.Bitcast, value, type);
  }

  /** The bits of any scalar, or of each lane, as an integer. */
  asInteger(value: SsaOperand): SsaOperand {
    return this.bitcast(value, this.integersLike(value));
  }

  /** Widens or narrows an integer, or each lane. */
  resize(value: SsaOperand, bits: number, extension: Op = Op.Zext): SsaOperand {
    const type = this.typeOf(value);
    const from = bitsOf(laneTypeOf(type));
    if (from === bits) return value;
    return this.convert(from > bits ? Op.Trunc : extension, value, withLanesOf(type, integerType(bits)));
  }

  override address(base: SsaOperand, index: SsaOperand, scale: number, offset: number): SsaOperand {
    const folded = index === NONE && offset !== 0 && !isLocal(base) ? this.offsetConstant(base, offset) : NONE;
    return folded !== NONE ? folded : super.address(base, index, scale, offset);
  }

  /** An intrinsic whose one result has its first operand's type. */
  apply(name: IntrinsicName, ...operands: SsaOperand[]): LocalId {
    return this.intrinsic(name, operands, [this.typeOf(operands[0])])[0];
  }

  negate(value: SsaOperand): LocalId {
    const result = this.apply('fneg', value);
    (this.negated ??= new Map()).set(result, value);
    return result;
  }

  /** clang writes `c - a * b` as `-a * b + c`, and `a * b - c` as `a * b + -c`. */
  multiplyAdd(left: SsaOperand, right: SsaOperand, addend: SsaOperand): SsaOperand {
    const [one, other] = [this.negated?.get(left), this.negated?.get(right)];
    const isTakenAway = (one === undefined) !== (other === undefined);
    const subtrahend = isTakenAway ? undefined : (this.negated?.get(addend) ?? this.oppositeProduct(addend));
    const product = this.binary(Op.Fmul, one ?? left, other ?? right);
    if (isTakenAway) return this.binary(Op.Fsub, addend, product);
    return this.binary(subtrahend === undefined ? Op.Fadd : Op.Fsub, product, subtrahend ?? addend);
  }

  /** `a * b`, if the operand is `-a * b` and was made just before. LLVM turns `-(a * b)` into that. */
  private oppositeProduct(operand: SsaOperand): SsaOperand | undefined {
    const { ssa, latest, negated } = this;
    if (negated === undefined || ssa.opOf(latest) !== Op.Fmul || ssa.result(latest) !== operand) return undefined;
    const [left, right] = [ssa.leftOf(latest), ssa.rightOf(latest)];
    if (negated.has(left) === negated.has(right) || ssa.blockOf(latest) !== this.block) return undefined;
    return this.binary(Op.Fmul, negated.get(left) ?? left, negated.get(right) ?? right);
  }

  private integersLike(operand: SsaOperand): Type {
    const type = this.typeOf(operand);
    return withLanesOf(type, integerType(bitsOf(laneTypeOf(type))));
  }

  private convertConstant(op: Op, operand: SsaOperand, type: Type): SsaOperand {
    const value = this.ssa.constantOf(operand);
    if ((value.kind !== 'integer' && value.kind !== 'float') || isVector(type)) return NONE;
    const bits = value.kind === 'float' ? value.bits : BigInt.asUintN(bitsOf(value.type), value.value);
    if (isFloat(type)) return op === Op.Bitcast ? this.ssa.constant({ kind: 'float', type, bits }) : NONE;
    if (op === Op.Fptosi || op === Op.Fptoui) return NONE;
    return this.integer(type, op === Op.Sext ? BigInt.asIntN(bitsOf(value.type), bits) : bits);
  }

  private offsetConstant(operand: SsaOperand, offset: number): SsaOperand {
    const base = this.ssa.constantOf(operand);
    if (base.kind === 'integer') return this.integer('ptr', base.value + BigInt(offset));
    const isNear = base.kind === 'symbol' && Math.abs(base.offset + offset) < 2 ** 31;
    return isNear ? this.ssa.symbol(base.symbol, base.offset + offset) : NONE;
  }
}

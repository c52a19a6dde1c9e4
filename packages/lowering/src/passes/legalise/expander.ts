import { integerType, Op } from '@placement/ir';
import type { IntegerType, IntrinsicName, SsaOperand, Predicate, Type } from '@placement/ir';
import { Builder, type Input } from '../builder.js';
import type { Draft } from '../draft.js';
import type { LoweringOptions } from '../lowered-function.js';

/** Builds an intrinsic's results from simpler operations, which may be on integers of any width. */
export type Expansion = (build: Expander, inputs: SsaOperand[]) => SsaOperand[];
export type Expansions = Partial<Record<IntrinsicName, Expansion>>;

/** A builder that knows the target, so one expansion can be written in terms of another. */
export class Expander extends Builder {
  constructor(
    draft: Draft,
    readonly options: LoweringOptions,
    private readonly expansions: Expansions,
  ) {
    super(draft);
  }

  /** On `i1`, the legal form has only the logical operators. */
  override binary(op: Op, left: SsaOperand, right: Input): SsaOperand {
    if (this.typeOf(left) !== 'i1' || isLogical(op)) return super.binary(op, left, right);
    if (op === Op.Add || op === Op.Sub) return super.binary(Op.Xor, left, right);
    // What remains is a shift, and only a shift by 0 is defined.
    return op === Op.Mul ? super.binary(Op.And, left, right) : left;
  }

  override compare(predicate: Predicate, left: SsaOperand, input: Input): SsaOperand {
    if (this.typeOf(left) !== 'i1') return super.compare(predicate, left, input);
    const right = this.operandOf('i1', input);
    if (predicate === 'ne') return this.binary(Op.Xor, left, right);
    if (predicate === 'eq') return this.binary(Op.Xor, left, this.not(right));
    const signed = predicate.startsWith('s');
    return super.compare(predicate, this.resize(left, 'i32', signed), this.resize(right, 'i32', signed));
  }

  isNative(name: IntrinsicName, type: Type): boolean {
    return this.options.nativeIntrinsics[name]?.includes(type) ?? false;
  }

  /** Undefined where the selector handles the intrinsic. */
  expansionOf(name: IntrinsicName, inputs: readonly SsaOperand[]): Expansion | undefined {
    const expansion = this.expansions[name];
    return expansion === undefined || this.isNative(name, this.typeOf(inputs[0])) ? undefined : expansion;
  }

  /** The results of an arithmetic intrinsic. */
  intrinsic(name: IntrinsicName, ...inputs: SsaOperand[]): SsaOperand[] {
    const expansion = this.expansionOf(name, inputs);
    if (expansion !== undefined) return expansion(this, inputs);
    const type = this.typeOf(inputs[0]);
    return this.writer.intrinsic(name, inputs, name.endsWith('_overflow') ? [type, 'i1'] : [type]);
  }

  /** Its first result. */
  apply(name: IntrinsicName, ...inputs: SsaOperand[]): SsaOperand {
    return this.intrinsic(name, ...inputs)[0];
  }
}

/** `i32`, or else the least whole number of 64-bit words that holds the bits. */
export function wordTypeFor(bits: number): IntegerType {
  return bits <= 32 ? 'i32' : integerType(Math.ceil(bits / 64) * 64);
}

export function leastSigned(bits: number): bigint {
  return -(1n << BigInt(bits - 1));
}

export function isLogical(op: Op): boolean {
  return op >= Op.And && op <= Op.Xor;
}

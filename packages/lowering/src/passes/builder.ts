import {
  bitsOf,
  integer,
  isFloat,
  type Access,
  type BinaryOperator,
  type Conversion,
  type Instruction,
  type IntrinsicName,
  type LocalId,
  type Operand,
  type Passed,
  type Position,
  type Predicate,
  type Type,
  symbolAddress,
} from '@placement/ir';
import { foldBinary, foldCompare, foldConvert, foldSelect, isCommutative } from './clean/fold.js';
import type { Draft } from './draft.js';

/** A bigint stands for a constant of the other operand's type. */
export type Input = Operand | bigint;

/** Appends instructions to a list, folding what it can, so that an expansion need not mind its special cases. */
export class Builder {
  output: Instruction[] = [];
  position: Position = -1;

  constructor(readonly draft: Draft) {}

  typeOf(operand: Operand): Type {
    return this.draft.typeOf(operand);
  }

  bitsOf(operand: Operand): number {
    return bitsOf(this.typeOf(operand));
  }

  constant(type: Type, value: bigint): Operand {
    return isFloat(type) ? { kind: 'float', type, bits: value } : integer(type, value);
  }

  copy(result: LocalId, value: Operand): void {
    this.output.push({ kind: 'copy', result, value, position: this.position });
  }

  binary(operator: BinaryOperator, left: Operand, input: Input): Operand {
    const type = this.typeOf(left);
    const right = this.operandOf(type, input);
    if (typeof left !== 'number' && typeof right === 'number' && isCommutative(operator)) {
      return this.binary(operator, right, left);
    }
    const folded = foldBinary(operator, type, left, right);
    if (folded !== undefined) return folded;
    const result = this.draft.addLocal(type);
    this.output.push({ kind: 'binary', result, operator, left, right, position: this.position });
    return result;
  }

  shift(operator: 'shl' | 'lshr' | 'ashr', value: Operand, count: number): Operand {
    return this.binary(operator, value, BigInt(count));
  }

  negate(value: Operand): Operand {
    return this.binary('sub', this.constant(this.typeOf(value), 0n), value);
  }

  not(value: Operand): Operand {
    return this.binary('xor', value, -1n);
  }

  /** All ones if the value is negative, and else zero. */
  signOf(value: Operand): Operand {
    return this.shift('ashr', value, this.bitsOf(value) - 1);
  }

  compare(predicate: Predicate, left: Operand, input: Input): Operand {
    const right = this.operandOf(this.typeOf(left), input);
    const folded = foldCompare(predicate, left, right);
    if (folded !== undefined) return folded;
    const result = this.draft.addLocal('i1');
    this.output.push({ kind: 'compare', result, predicate, left, right, position: this.position });
    return result;
  }

  select(condition: Operand, whenTrue: Operand, input: Input): Operand {
    const type = this.typeOf(whenTrue);
    const whenFalse = this.operandOf(type, input);
    const folded = foldSelect(condition, whenTrue, whenFalse);
    if (folded !== undefined) return folded;
    const result = this.draft.addLocal(type);
    this.output.push({ kind: 'select', result, condition, whenTrue, whenFalse, position: this.position });
    return result;
  }

  convert(conversion: Conversion, value: Operand, type: Type): Operand {
    if (this.typeOf(value) === type) return value;
    const folded = foldConvert(conversion, value, type);
    if (folded !== undefined) return folded;
    const result = this.draft.addLocal(type);
    this.output.push({ kind: 'convert', result, conversion, value, position: this.position });
    return result;
  }

  /** Truncates or extends an integer. */
  resize(value: Operand, type: Type, signed = false): Operand {
    const extension = signed ? 'sext' : 'zext';
    return this.convert(bitsOf(type) < this.bitsOf(value) ? 'trunc' : extension, value, type);
  }

  offset(base: Operand, offset: number): Operand {
    if (offset === 0) return base;
    const result = this.draft.addLocal('ptr');
    this.output.push({ kind: 'address', result, base, index: undefined, scale: 1, offset, position: this.position });
    return result;
  }

  indexed(base: Operand, index: Operand): Operand {
    const result = this.draft.addLocal('ptr');
    this.output.push({ kind: 'address', result, base, index, scale: 1, offset: 0, position: this.position });
    return result;
  }

  load(type: Type, address: Operand, access: Access): Operand {
    const result = this.draft.addLocal(type);
    this.output.push({ kind: 'load', result, address, access, position: this.position });
    return result;
  }

  store(address: Operand, value: Operand, access: Access): void {
    this.output.push({ kind: 'store', address, value, access, position: this.position });
  }

  /** Emits the intrinsic as it is, so the selector must handle it. */
  nativeIntrinsic(name: IntrinsicName, inputs: Operand[], resultTypes: readonly Type[]): Operand[] {
    const results = resultTypes.map((type) => this.draft.addLocal(type));
    this.output.push({ kind: 'intrinsic', name, results, arguments: inputs, position: this.position });
    return results.slice();
  }

  /** The low and the high half of the product of two `i64`s. */
  multiplyWide(left: Operand, right: Operand, signed: boolean): Operand[] {
    return this.nativeIntrinsic(signed ? 'smul_wide' : 'umul_wide', [left, right], ['i64', 'i64']);
  }

  /** Calls a function of libc, libm, libgcc or libatomic. */
  callLibrary(name: string, inputs: Operand[], resultType: Type, variadic = false): Operand {
    const direct = (type: Type): Passed => ({ type, passing: { kind: 'direct' } });
    const result = this.draft.addLocal(resultType);
    const parameters = inputs.map((input) => direct(this.typeOf(input)));
    this.output.push({
      kind: 'call',
      results: [result],
      callee: symbolAddress(name),
      arguments: inputs,
      signature: { parameters, results: [direct(resultType)], variadic },
      tail: false,
      returnsTwice: false,
      position: this.position,
    });
    return result;
  }

  refuse(what: string): never {
    return this.draft.refuse(this.position, what);
  }

  protected operandOf(type: Type, input: Input): Operand {
    return typeof input === 'bigint' ? this.constant(type, input) : input;
  }
}

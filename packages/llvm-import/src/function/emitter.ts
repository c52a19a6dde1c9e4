import {
  bitsOf,
  integer,
  integerType,
  isFloat,
  symbolAddress,
  type Access,
  type BinaryOperator,
  type Conversion,
  type Instruction,
  type IntrinsicName,
  type Local,
  type LocalId,
  type ModuleError,
  type Operand,
  type Passed,
  type Position,
  type Predicate,
  type Type,
} from '@placement/ir';
import type { Scanner } from '../syntax/scanner.js';

/** Appends scalar instructions to a block. It folds only what the importer's own expansions would leave behind. */
export class Emitter {
  readonly locals: Local[] = [];
  instructions: Instruction[] = [];
  /** Of the LLVM instruction that is being read. */
  position: Position = 0;
  private readonly placeholderTypes: Type[] = [];

  constructor(private readonly scanner: Scanner) {}

  error(reason: string): ModuleError {
    return this.scanner.error(reason, this.position);
  }

  newLocal(type: Type): LocalId {
    return this.locals.push({ name: '', type, mutable: false }) - 1;
  }

  newLocals(passed: readonly Passed[]): LocalId[] {
    if (passed.length === 0) return [];
    return passed.length === 1 ? [this.newLocal(passed[0].type)] : passed.map(({ type }) => this.newLocal(type));
  }

  /** A negative id, which stands for a value that is used before its definition. */
  newPlaceholder(type: Type): LocalId {
    return -this.placeholderTypes.push(type);
  }

  typeOf(operand: Operand): Type {
    if (typeof operand !== 'number') return operand.type;
    return operand < 0 ? this.placeholderTypes[~operand] : this.locals[operand].type;
  }

  /** A number of the operand's type, which is an integer's. */
  numberLike(operand: Operand, value: bigint | number): Operand {
    return integer(integerType(bitsOf(this.typeOf(operand))), value);
  }

  binary(operator: BinaryOperator, left: Operand, right: Operand): LocalId {
    const result = this.newLocal(this.typeOf(left));
    this.instructions.push({ kind: 'binary', result, operator, left, right, position: this.position });
    return result;
  }

  compare(predicate: Predicate, left: Operand, right: Operand): LocalId {
    const result = this.newLocal('i1');
    this.instructions.push({ kind: 'compare', result, predicate, left, right, position: this.position });
    return result;
  }

  select(condition: Operand, whenTrue: Operand, whenFalse: Operand): LocalId {
    const result = this.newLocal(this.typeOf(whenTrue));
    this.instructions.push({ kind: 'select', result, condition, whenTrue, whenFalse, position: this.position });
    return result;
  }

  convert(conversion: Conversion, value: Operand, type: Type): Operand {
    if (typeof value !== 'number' && (value.kind === 'integer' || value.kind === 'float')) {
      const bits = value.kind === 'float' ? value.bits : BigInt.asUintN(bitsOf(value.type), value.value);
      if (isFloat(type)) {
        if (conversion === 'bitcast') return { kind: 'float', type, bits };
      } else if (conversion === 'sext') return integer(type, BigInt.asIntN(bitsOf(value.type), bits));
      else if (conversion !== 'fptosi' && conversion !== 'fptoui') return integer(type, bits);
    }
    const result = this.newLocal(type);
    this.instructions.push({ kind: 'convert', result, conversion, value, position: this.position });
    return result;
  }

  bitcast(value: Operand, type: Type): Operand {
    return this.typeOf(value) === type ? value : this.convert('bitcast', value, type);
  }

  /** The bits of any scalar, as an integer. */
  asInteger(value: Operand): Operand {
    return this.bitcast(value, integerType(bitsOf(this.typeOf(value))));
  }

  /** Widens or narrows an integer. */
  resize(value: Operand, bits: number, extension: 'zext' | 'sext' = 'zext'): Operand {
    const from = bitsOf(this.typeOf(value));
    return from === bits ? value : this.convert(from > bits ? 'trunc' : extension, value, integerType(bits));
  }

  address(base: Operand, index: Operand | undefined, scale: number, offset: number): Operand {
    if (index === undefined) {
      if (offset === 0) return base;
      if (typeof base !== 'number' && base.kind === 'integer') return integer('ptr', base.value + BigInt(offset));
      if (typeof base !== 'number' && base.kind === 'symbol' && Math.abs(base.offset + offset) < 2 ** 31) {
        return symbolAddress(base.symbol, base.offset + offset);
      }
    }
    const result = this.newLocal('ptr');
    this.instructions.push({ kind: 'address', result, base, index, scale, offset, position: this.position });
    return result;
  }

  offset(base: Operand, offset: number): Operand {
    return this.address(base, undefined, 1, offset);
  }

  load(type: Type, address: Operand, access: Access = 'plain'): LocalId {
    const result = this.newLocal(type);
    this.instructions.push({ kind: 'load', result, address, access, position: this.position });
    return result;
  }

  store(address: Operand, value: Operand, access: Access = 'plain'): void {
    this.instructions.push({ kind: 'store', address, value, access, position: this.position });
  }

  reserve(size: number, align: number): LocalId {
    const result = this.newLocal('ptr');
    this.instructions.push({ kind: 'reserve', result, size, align, position: this.position });
    return result;
  }

  intrinsic(name: IntrinsicName, operands: Operand[], resultTypes: readonly Type[] = []): LocalId[] {
    const results = resultTypes.map((type) => this.newLocal(type));
    this.instructions.push({ kind: 'intrinsic', name, results, arguments: operands, position: this.position });
    return results;
  }

  /** An intrinsic whose one result has its first operand's type. */
  apply(name: IntrinsicName, ...operands: Operand[]): LocalId {
    return this.intrinsic(name, operands, [this.typeOf(operands[0])])[0];
  }
}

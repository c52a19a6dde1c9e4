import { NONE } from '@placement/contracts';
import {
  type Constant,
  constantOfBits,
  integer,
  type IntegerConstant,
  type LocalId,
  type SsaOperand,
} from '../operands.js';
import { bitsOf, isFloat, isVector, laneCountOf, laneTypeOf, type Type } from '../types.js';

/** Constant `k` is the operand `FIRST_CONSTANT - k`. */
const FIRST_CONSTANT = -2;
/** An integer nearer to zero than this has a key that V8 holds with no allocation. */
const SMALL = 1 << 26;

/** A constant and what is often asked of it, in one shape whatever its kind. */
interface Entry {
  readonly constant: Constant;
  readonly kind: Constant['kind'];
  readonly type: Type;
  readonly value: bigint | undefined;
  readonly number: number | undefined;
}

/** A function's locals and constants. It holds each constant once, so equal constants are equal operands. */
export class OperandTable {
  private readonly types = emptyList<Type>();
  private readonly names = emptyList<string>();
  private readonly mutables = emptyList<boolean>();
  private readonly constants = emptyList<Entry>();
  /** By `smallKey`, or by the name of a symbol that has no offset. */
  private readonly common = new Map<number | string, SsaOperand>();
  private rare: Map<string, SsaOperand> | undefined = undefined;

  get localCount(): number {
    return this.types.length;
  }

  get localNames(): readonly string[] {
    return this.names;
  }

  hasLocalOfType(type: Type): boolean {
    return this.types.includes(type);
  }

  /** A name is unique in its function, or empty. */
  addLocal(type: Type, name = '', mutable = false): LocalId {
    this.names.push(name);
    this.mutables.push(mutable);
    return this.types.push(type) - 1;
  }

  typeOf(operand: SsaOperand): Type {
    return operand >= 0 ? this.types[operand] : this.constants[FIRST_CONSTANT - operand].type;
  }

  setType(local: LocalId, type: Type): void {
    this.types[local] = type;
  }

  nameOf(local: LocalId): string {
    return this.names[local];
  }

  setName(local: LocalId, name: string): void {
    this.names[local] = name;
  }

  /** A mutable local may be any number of steps' result. Another has one def, which dominates its uses. */
  isMutable(local: LocalId): boolean {
    return this.mutables[local];
  }

  setMutable(local: LocalId, mutable: boolean): void {
    this.mutables[local] = mutable;
  }

  /** It counts those that no step uses any longer. */
  get constantCount(): number {
    return this.constants.length;
  }

  constantAt(index: number): SsaOperand {
    return FIRST_CONSTANT - index;
  }

  /** For a table by constant. */
  indexOfConstant(operand: SsaOperand): number {
    return FIRST_CONSTANT - operand;
  }

  /** The operand must be a constant. */
  constantOf(operand: SsaOperand): Constant {
    return this.constants[FIRST_CONSTANT - operand].constant;
  }

  /** The signed value, if the operand is an integer constant. */
  integerOf(operand: SsaOperand): bigint | undefined {
    return operand >= NONE ? undefined : this.constants[FIRST_CONSTANT - operand].value;
  }

  /** The same without a bigint, if it is also a safe integer. */
  numberOf(operand: SsaOperand): number | undefined {
    return operand >= NONE ? undefined : this.constants[FIRST_CONSTANT - operand].number;
  }

  /** The unsigned value, if the operand is an integer constant. */
  unsignedOf(operand: SsaOperand): bigint | undefined {
    const value = this.integerOf(operand);
    return value === undefined || value >= 0n ? value : BigInt.asUintN(bitsOf(this.typeOf(operand)), value);
  }

  isUndefined(operand: SsaOperand): boolean {
    return operand < NONE && this.constants[FIRST_CONSTANT - operand].kind === 'undefined';
  }

  /** Wraps the value to the type's width. */
  integer(type: IntegerConstant['type'], value: number | bigint): SsaOperand {
    const number = Number(value);
    const key = smallKey(type, number);
    const known = key === undefined ? undefined : this.common.get(key);
    if (known !== undefined) return known;
    const unused = 32 - bitsOf(type);
    if (key === undefined || (unused > 0 && (number << unused) >> unused !== number)) {
      return this.constant(integer(type, value));
    }
    return this.addCommon(key, { kind: 'integer', type, value: BigInt(value) }, number | 0);
  }

  /** The constant that has these bits, in each lane if it is a vector. Wraps them to the width. */
  ofBits(type: Type, bits: bigint): SsaOperand {
    if (!isVector(type)) return isFloat(type) ? this.constant(constantOfBits(type, bits)) : this.integer(type, bits);
    const lanes = new Array<bigint>(laneCountOf(type)).fill(BigInt.asUintN(bitsOf(laneTypeOf(type)), bits));
    return this.constant({ kind: 'vector', type, lanes });
  }

  symbol(name: string, offset = 0): SsaOperand {
    const known = offset === 0 ? this.common.get(name) : undefined;
    return known ?? this.constant({ kind: 'symbol', type: 'ptr', symbol: name, offset });
  }

  undefinedValue(type: Type): SsaOperand {
    return this.constant({ kind: 'undefined', type });
  }

  /** The operand that stands for this constant. */
  constant(constant: Constant): SsaOperand {
    let number: number | undefined;
    let key: number | string | undefined;
    if (constant.kind === 'integer') {
      number = Number(constant.value);
      key = smallKey(constant.type, number);
      if (!Number.isSafeInteger(number)) number = undefined;
    } else if (constant.kind === 'symbol' && constant.offset === 0) key = constant.symbol;
    if (key !== undefined) return this.common.get(key) ?? this.addCommon(key, constant, number);

    const text = rareKey(constant);
    this.rare ??= new Map();
    let operand = this.rare.get(text);
    if (operand === undefined) this.rare.set(text, (operand = this.add(constant, number)));
    return operand;
  }

  private addCommon(key: number | string, constant: Constant, number: number | undefined): SsaOperand {
    const operand = this.add(constant, number);
    this.common.set(key, operand);
    return operand;
  }

  private add(constant: Constant, number: number | undefined): SsaOperand {
    const { kind, type } = constant;
    const value = kind === 'integer' ? constant.value : undefined;
    return FIRST_CONSTANT - (this.constants.push({ constant, kind, type, value, number }) - 1);
  }
}

/** V8 takes `[]` for a list of integers until it holds something else, and discards code that then meets both kinds. */
export function emptyList<Item>(): Item[] {
  const list: unknown[] = [undefined];
  list.pop();
  return list as Item[];
}

function smallKey(type: Type, value: number): number | undefined {
  if (!(value > -SMALL && value < SMALL)) return undefined;
  const key = value << 3;
  if (type === 'i32') return key;
  if (type === 'i64') return key | 1;
  if (type === 'ptr') return key | 2;
  if (type === 'i8') return key | 3;
  if (type === 'i1') return key | 4;
  return type === 'i16' ? key | 5 : undefined;
}

function rareKey(constant: Constant): string {
  switch (constant.kind) {
    case 'integer':
      return `${constant.type} ${constant.value.toString(16)}`;
    case 'float':
      return `${constant.type} ${constant.bits.toString(16)}`;
    case 'vector':
      return `${constant.type} ${constant.lanes.join()}`;
    case 'symbol':
      return `${constant.offset} ${constant.symbol}`;
    case 'blockAddress':
      return JSON.stringify([constant.function, constant.block]);
    case 'undefined':
      return constant.type;
  }
}

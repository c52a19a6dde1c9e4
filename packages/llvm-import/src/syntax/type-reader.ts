import {
  integerType,
  isFloat,
  isVector,
  laneCountOf,
  laneTypeOf,
  LIMITS,
  type Position,
  type Type,
} from '@placement/ir';
import { Token, type Name, type Scanner } from './scanner.js';
import { laneBits, powerOfTwoAtLeast, refusedType, scalarType, sequenceType, structType } from './types.js';
import type { LlvmType, SequenceType } from './types.js';

const INTEGER_TYPE = /^i[1-9]\d*$/;
/** Since LLVM 20 it is `<1 x i64>`. */
const MMX = 'x86_mmx';
const FLOAT_NAMES = { f32: 'float', f64: 'double', f80: 'x86_fp80', f128: 'fp128' };

export interface TextReader {
  readonly scanner: Scanner;
  readonly types: TypeReader;
}

/** Reads types, and keeps one object for each. */
export class TypeReader {
  readonly void = structType('void', [], false);
  readonly pointer = scalarType('ptr', 'ptr', 8);
  readonly boolean = scalarType('i1', 'i1', 1);
  /** Before LLVM 18, x86_64 aligned integers of more than 64 bits to 8. */
  wideIntegerAlign = 16;
  private readonly byName = new Map<string, LlvmType>();
  private readonly named = new Map<Name, LlvmType | 'being read'>();
  private readonly definitions = new Map<Name, Position>();

  constructor(private readonly scanner: Scanner) {
    for (const type of [this.void, this.pointer, this.boolean]) this.remember(type);
    this.remember(scalarType('float', 'f32', 4));
    this.remember(scalarType('double', 'f64', 8));
    this.remember(scalarType('x86_fp80', 'f80', 16));
    this.remember(scalarType('fp128', 'f128', 16));
    this.remember(refusedType('half', 2, '`_Float16` (half) is not supported: use `float`'));
    this.remember(refusedType('bfloat', 2, '`__bf16` (bfloat) is not supported: use `float`'));
  }

  /** Notes where `%name = type ...` has its body. That is read at its first use, as it may name later types. */
  skipDefinition(): void {
    const scanner: Scanner = this.scanner;
    const start = scanner.start;
    const name = scanner.readName(Token.Local, 'a type name');
    if (this.definitions.has(name)) throw scanner.error(`type %${name} is defined twice`, start);
    scanner.expect(Token.Equals);
    scanner.expectWord('type');
    this.definitions.set(name, scanner.start);
    if (scanner.accept(Token.OpenAngle) || !scanner.at(Token.OpenBrace)) scanner.skipLine();
    else scanner.skipNested(Token.OpenBrace, Token.CloseBrace);
  }

  startsType(word: string): boolean {
    return this.byName.has(word) || INTEGER_TYPE.test(word) || word === MMX;
  }

  /** Reads any type that can be laid out. */
  read(): LlvmType {
    const scanner = this.scanner;
    const word = scanner.word;
    const type =
      word === '' ? scanner.nested(() => this.readCompound()) : (this.byName.get(word) ?? this.newInteger(word));
    if (word !== '') scanner.advance();
    if (scanner.kind === Token.Star) throw scanner.error('typed pointers are not supported: use clang 16 or later');
    if (scanner.atWord('addrspace')) throw scanner.error('address spaces are not supported');
    return type;
  }

  /** Reads a type that a value is to have. */
  readValueType(): LlvmType {
    const start = this.scanner.start;
    const type = this.read();
    if (type.kind === 'scalar') return type;
    if (type.refusal !== undefined) throw this.scanner.error(type.refusal, start);
    if (type.partCount <= LIMITS.parts) return type;
    throw this.scanner.error(`a value of type ${type.name} has more than ${LIMITS.parts} parts`, start);
  }

  /** What a scalar or a vector of the portable IR is here. */
  of(type: Type): LlvmType {
    const name = isFloat(type) ? FLOAT_NAMES[type] : type;
    const known = this.byName.get(name);
    if (known !== undefined) return known;
    return isVector(type)
      ? this.sequence('vector', this.of(laneTypeOf(type)), laneCountOf(type))
      : this.newInteger(name);
  }

  sequence(kind: SequenceType['kind'], element: LlvmType, count: number): LlvmType {
    const name = kind === 'array' ? `[${count} x ${element.name}]` : `<${count} x ${element.name}>`;
    return this.byName.get(name) ?? this.remember(sequenceType(kind, name, element, count));
  }

  struct(fields: LlvmType[], packed: boolean): LlvmType {
    const body = `{ ${fields.map((field) => field.name).join(', ')} }`;
    const name = packed ? `<${body}>` : body;
    return this.byName.get(name) ?? this.remember(structType(name, fields, packed));
  }

  /** A scalar where `shape` is one, and else a vector with as many lanes as it has. */
  shapedLike(shape: LlvmType, lane: LlvmType): LlvmType {
    return shape.kind === 'vector' ? this.sequence('vector', lane, shape.count) : lane;
  }

  private remember(type: LlvmType): LlvmType {
    if (!Number.isSafeInteger(type.size))
      throw this.scanner.error(`type ${type.name} is too large: a size must be below 2^53`);
    this.byName.set(type.name, type);
    return type;
  }

  private newInteger(word: string): LlvmType {
    if (word === MMX) return this.of('v1i64');
    const bits = Number(word.slice(1));
    if (!INTEGER_TYPE.test(word)) throw this.scanner.error(`the type or flag \`${word}\` is not supported`);
    if (bits > LIMITS.integerBits) throw this.scanner.error(`an integer has at most ${LIMITS.integerBits} bits`);
    const align = bits > 64 ? this.wideIntegerAlign : powerOfTwoAtLeast(bits / 8);
    return this.remember(scalarType(word, integerType(bits), align));
  }

  private readCompound(): LlvmType {
    const scanner = this.scanner;
    if (scanner.at(Token.Local)) return this.readNamed();
    if (scanner.accept(Token.OpenBracket)) return this.readSequence('array', Token.CloseBracket);
    if (scanner.at(Token.OpenBrace)) return this.struct(this.readFields(), false);
    if (!scanner.accept(Token.OpenAngle)) throw scanner.expected('a type');
    if (scanner.word === 'vscale') throw scanner.error('scalable vectors are not supported: compile without SVE');
    if (!scanner.at(Token.OpenBrace)) return this.readSequence('vector', Token.CloseAngle);
    const fields = this.readFields();
    scanner.expect(Token.CloseAngle);
    return this.struct(fields, true);
  }

  private readSequence(kind: SequenceType['kind'], close: Token): LlvmType {
    const scanner = this.scanner;
    const start = scanner.start;
    const count = scanner.readCount();
    scanner.expectWord('x');
    const element = this.read();
    const isLane = element.kind === 'scalar' || element.kind === 'refused';
    if (kind === 'vector' && (count === 0 || count > LIMITS.parts || !isLane)) {
      throw scanner.error(`a vector has 1 to ${LIMITS.parts} lanes of a scalar type`, start);
    }
    const bits = laneBits(element);
    if (kind === 'vector' && bits % 8 !== 0 && bits * count > LIMITS.integerBits) {
      // In memory, its lanes are packed as one integer.
      throw scanner.error(`a vector of ${element.name} has at most ${LIMITS.integerBits} bits`, start);
    }
    scanner.expect(close);
    return this.sequence(kind, element, count);
  }

  private readFields(): LlvmType[] {
    const scanner = this.scanner;
    const fields: LlvmType[] = [];
    scanner.expect(Token.OpenBrace);
    while (!scanner.accept(Token.CloseBrace)) {
      if (fields.length > 0) scanner.expect(Token.Comma);
      fields.push(this.read());
    }
    return fields;
  }

  private readNamed(): LlvmType {
    const scanner = this.scanner;
    const type = this.named.get(scanner.name) ?? this.readDefinition(scanner.name);
    if (type === 'being read') throw scanner.error(`type %${scanner.name} contains itself`);
    scanner.advance();
    return type;
  }

  private readDefinition(name: Name): LlvmType {
    const scanner = this.scanner;
    const use = scanner.start;
    const body = this.definitions.get(name);
    if (body === undefined) throw scanner.error(`type %${name} is not defined before this use`);
    this.named.set(name, 'being read');
    scanner.seek(body);
    let type: LlvmType;
    try {
      type = scanner.word === 'opaque' ? refusedType(`%${name}`, 0, `type %${name} is opaque`) : this.read();
    } finally {
      this.named.delete(name);
    }
    if (type.kind === 'struct') type = structType(`%${name}`, type.fields, type.packed);
    this.named.set(name, type);
    scanner.seek(use);
    return type;
  }
}

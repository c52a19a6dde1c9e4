import { LIMITS } from '../limits.js';
import type { BlockAddress, Constant, FloatConstant, IntegerConstant, SymbolAddress } from '../operands.js';
import { float, integer, symbolAddress, type VectorConstant, vectorOf } from '../operands.js';
import type { Position } from '../source.js';
import { bitsOf, FLOAT_TYPES, type FloatType, integerType, isFloat, isType, isWideFloat, type Type } from '../types.js';
import { isVector, laneCountOf, laneTypeOf, vectorType, type VectorType } from '../types.js';
import { readWideFloat } from '../wide-floats.js';
import { acceptQuery, parseBytes } from './parse-structs.js';
import { nameOf, type Scanner, shortened } from './scanner.js';

/** A constant that is written without a type, and waits for its context to give one. */
export interface Literal {
  readonly kind: 'literal';
  readonly negative: boolean;
  readonly text: string;
  readonly position: Position;
}

/** Hears of each symbol that the text mentions. */
export type Mention = (symbol: string, position: Position) => void;

const WHOLE = /^(?:0x[0-9a-fA-F]+|[0-9]+)$/;

export function acceptType(scanner: Scanner): Type | undefined {
  const { text } = scanner;
  if (!scanner.is('word')) return undefined;
  if (!isType(text)) {
    if (/^i[1-9]\d*$/.test(text)) scanner.fail(`an integer has at most ${LIMITS.integerBits} bits`);
    if (/^v[1-9]\d*(i[1-9]\d*|f(32|64|80|128)|ptr)$/.test(text)) {
      scanner.fail(
        `a vector has at most ${LIMITS.parts} lanes, and ${LIMITS.integerBits} bits unless they are whole bytes`,
      );
    }
    return undefined;
  }
  scanner.advance();
  // A slice of the source would not compare by identity.
  if (text === 'ptr') return 'ptr';
  if (text === 'ref') return 'ref';
  if (isVector(text)) return vectorType(laneCountOf(text), laneTypeOf(text));
  if (isFloat(text)) return FLOAT_TYPES[FLOAT_TYPES.indexOf(text)];
  return integerType(bitsOf(text));
}

export function parseType(scanner: Scanner): Type {
  return acceptType(scanner) ?? scanner.expected('a type, such as i32, i64, f64 or ptr');
}

/** Reads a constant. It stays a literal if it has no type of its own and none was written before it. */
export function parseConstant(scanner: Scanner, written: Type | undefined, mention: Mention): Constant | Literal {
  const { position } = scanner;
  const constant = parseUntyped(scanner, written, mention);
  if (written === undefined) return constant;
  if (constant.kind === 'literal') return typeLiteral(scanner, constant, written);
  if (constant.type !== written) scanner.fail(`this constant has type ${constant.type}, not ${written}`, position);
  return constant;
}

function parseUntyped(scanner: Scanner, written: Type | undefined, mention: Mention): Constant | Literal {
  if (scanner.is('symbol') || scanner.at('block_address')) return parseAddress(scanner, mention);
  if (scanner.accept('null')) return integer(written === 'ref' ? 'ref' : 'ptr', 0);
  if (scanner.accept('true')) return integer('i1', 1);
  if (scanner.accept('false')) return integer('i1', 0);
  if (written !== undefined && isFloat(written) && scanner.accept('bits')) return parseFloatBits(scanner, written);
  if (!scanner.at('[')) return parseLiteral(scanner);
  if (written === undefined || !isVector(written))
    scanner.fail("write a vector's type before its lanes, as in `v2i64 [1, 2]`");
  return parseVector(scanner, written, mention);
}

function parseVector(scanner: Scanner, type: VectorType, mention: Mention): VectorConstant {
  const { position } = scanner;
  const lanes = scanner.bracketed('[]', () => {
    const start = scanner.position;
    const written = acceptType(scanner) ?? laneTypeOf(type);
    const lane = written === laneTypeOf(type) ? parseConstant(scanner, written, mention) : undefined;
    if (lane?.kind === 'integer' || lane?.kind === 'float') return lane;
    return scanner.fail(`each lane of this constant is a number of type ${laneTypeOf(type)}`, start);
  });
  const count = laneCountOf(type);
  if (lanes.length !== count) scanner.fail(`a ${type} has ${count} lanes, not ${lanes.length}`, position);
  return vectorOf(type, lanes);
}

export function parseLiteral(scanner: Scanner): Literal {
  const { position } = scanner;
  const negative = scanner.accept('-');
  const answer = acceptQuery(scanner);
  if (answer !== undefined) return { kind: 'literal', negative, text: String(answer), position };
  const isWord = scanner.at('inf') || (!negative && (scanner.at('nan') || scanner.at('undefined')));
  if (!isWord && !scanner.is('number')) scanner.expected(negative ? 'a number' : 'a local or a constant');
  return { kind: 'literal', negative, text: scanner.advance(), position };
}

function parseFloatBits(scanner: Scanner, type: FloatType): FloatConstant {
  const { value } = typeInteger(scanner, parseLiteral(scanner), integerType(bitsOf(type)));
  return { kind: 'float', type, bits: BigInt.asUintN(bitsOf(type), value) };
}

export function parseAddress(scanner: Scanner, mention: Mention): SymbolAddress | BlockAddress {
  if (!scanner.accept('block_address')) return parseSymbolAddress(scanner, mention);
  scanner.expect('(');
  const owner = parseSymbol(scanner, mention);
  scanner.expect(',');
  if (!scanner.is('word') && !scanner.is('string')) scanner.expected("a block's name");
  const block = nameOf(scanner.advance());
  scanner.expect(')');
  return { kind: 'blockAddress', type: 'ptr', function: owner, block };
}

export function parseSymbolAddress(scanner: Scanner, mention: Mention): SymbolAddress {
  const symbol = parseSymbol(scanner, mention);
  if (scanner.accept('+')) return symbolAddress(symbol, parseBytes(scanner));
  return symbolAddress(symbol, scanner.accept('-') ? 0 - parseBytes(scanner) : 0);
}

export function parseSymbol(scanner: Scanner, mention: Mention): string {
  const { position } = scanner;
  const symbol = scanner.symbolName();
  mention(symbol, position);
  return symbol;
}

/** The type of a literal whose context gives none. */
export function defaultTypeOf(literal: Literal): Type {
  return WHOLE.test(literal.text) || literal.text === 'undefined' ? 'i64' : 'f64';
}

export function typeLiteral(scanner: Scanner, literal: Literal, type: Type): Constant {
  if (literal.text === 'undefined') return { kind: 'undefined', type };
  const lane = laneTypeOf(type);
  const scalar = isFloat(lane) ? typeFloat(scanner, literal, lane) : typeInteger(scanner, literal, lane);
  return isVector(type) ? vectorOf(type, new Array<typeof scalar>(laneCountOf(type)).fill(scalar)) : scalar;
}

export function typeInteger(scanner: Scanner, literal: Literal, type: IntegerConstant['type']): IntegerConstant {
  if (!WHOLE.test(literal.text))
    scanner.fail(`${spell(literal)} is no whole number, as ${type} needs`, literal.position);
  const value = literal.negative ? -BigInt(literal.text) : BigInt(literal.text);
  const wrapped = literal.negative ? BigInt.asIntN(bitsOf(type), value) : BigInt.asUintN(bitsOf(type), value);
  if (wrapped !== value) scanner.fail(`${spell(literal)} does not fit in ${type}`, literal.position);
  return integer(type, value);
}

function typeFloat(scanner: Scanner, literal: Literal, type: FloatType): FloatConstant {
  if (isWideFloat(type)) {
    if (literal.text === 'nan') return float(type, NaN);
    if (literal.text === 'inf') return float(type, literal.negative ? -Infinity : Infinity);
    const bits = readWideFloat(type, literal.negative, literal.text);
    return {
      kind: 'float',
      type,
      bits: bits ?? scanner.fail(`${spell(literal)} does not fit in ${type}`, literal.position),
    };
  }
  if (literal.text === 'nan') return { kind: 'float', type, bits: type === 'f32' ? 0x7fc00000n : 0x7ff8n << 48n };
  const magnitude = literal.text === 'inf' ? Infinity : Number(literal.text);
  const overflows = literal.text !== 'inf' && !Number.isFinite(type === 'f32' ? Math.fround(magnitude) : magnitude);
  if (overflows) scanner.fail(`${spell(literal)} does not fit in ${type}`, literal.position);
  return float(type, literal.negative ? -magnitude : magnitude);
}

function spell(literal: Literal): string {
  return `${literal.negative ? '-' : ''}${shortened(literal.text)}`;
}

/** The syntax of constants, which initialisers and instructions share. Each gives them its own meaning. */
import {
  float,
  integer,
  isFloat,
  isInteger,
  isWideFloat,
  type Constant,
  type FloatType,
  type LaneType,
  type VectorConstant,
} from '@placement/ir';
import { skipFlags } from './attributes.js';
import { Token, type Scanner } from './scanner.js';
import { unescapeBytes } from './strings.js';
import type { TextReader } from './type-reader.js';
import { memberTypeOf, type LlvmType } from './types.js';

export type ScalarConstant = Exclude<Constant, VectorConstant>;

/** Reads a number or a keyword. Gives `undefined`, and takes nothing, at anything else. */
export function readLiteral(scanner: Scanner, type: LaneType): ScalarConstant | undefined {
  const literal = literalAt(scanner, type);
  if (literal !== undefined) scanner.advance();
  return literal;
}

function literalAt(scanner: Scanner, type: LaneType): ScalarConstant | undefined {
  if (scanner.at(Token.Integer) && isInteger(type)) {
    return integer(type, Number.isSafeInteger(scanner.name) ? Number(scanner.name) : BigInt(scanner.spelling()));
  }
  if (scanner.at(Token.Float) && isFloat(type)) return floatAt(scanner, type);
  const { word } = scanner;
  if (word === 'undef' || word === 'poison') return { kind: 'undefined', type };
  if (word === 'zeroinitializer') return isFloat(type) ? float(type, 0) : integer(type, 0);
  if (type === 'i1' && (word === 'true' || word === 'false')) return integer(type, word === 'true' ? 1 : 0);
  return type === 'ptr' && word === 'null' ? integer(type, 0) : undefined;
}

/** In hexadecimal, LLVM spells a `float` as the bits of the `double` of the same value. */
function floatAt(scanner: Scanner, type: FloatType): ScalarConstant | undefined {
  const spelling = scanner.spelling();
  if (!spelling.startsWith('0x')) return float(type, Number(spelling));
  if (isWideFloat(type)) return wideFloatOf(spelling, type);
  if (!/^0x[\dA-Fa-f]{1,16}$/.test(spelling)) return undefined;
  const bits = BigInt(spelling);
  if (type === 'f64') return { kind: 'float', type, bits };
  const view = new DataView(new ArrayBuffer(8));
  view.setBigUint64(0, bits);
  const value = view.getFloat64(0);
  if (!Number.isNaN(value)) return float(type, value);
  // Converting a NaN as a number could change its payload.
  return { kind: 'float', type, bits: ((bits >> 63n) << 31n) | 0x7f800000n | ((bits >> 29n) & 0x7fffffn) };
}

/** An `fp128` is written with its low half first. */
function wideFloatOf(spelling: string, type: FloatType): ScalarConstant | undefined {
  if (!(type === 'f80' ? /^0xK[\dA-Fa-f]{20}$/ : /^0xL[\dA-Fa-f]{32}$/).test(spelling)) return undefined;
  const digits = spelling.slice(3);
  return { kind: 'float', type, bits: BigInt(`0x${type === 'f80' ? digits : digits.slice(16) + digits.slice(0, 16)}`) };
}

export function expectType(reader: TextReader, wanted: LlvmType): void {
  const start = reader.scanner.start;
  const type = reader.types.read();
  if (type !== wanted) throw reader.scanner.error(`expected type ${wanted.name}, but found ${type.name}`, start);
}

/** Reads `c"..."`, if that comes next. */
export function acceptByteString(scanner: Scanner, type: LlvmType): Uint8Array | undefined {
  const start = scanner.start;
  if (!scanner.acceptWord('c')) return undefined;
  const bytes = unescapeBytes(scanner.readEscapedString());
  if (type.kind === 'array' && type.element.name === 'i8' && type.count === bytes.length) return bytes;
  throw scanner.error(`a string of ${bytes.length} bytes is no ${type.name}`, start);
}

/** Reads a member's value, after its type. */
type MemberReader = (member: LlvmType, index: number) => void;

/** Reads a bracketed list or a `splat`, if one comes next. */
export function acceptMembers(reader: TextReader, type: LlvmType, readMember: MemberReader): boolean {
  const scanner = reader.scanner;
  if (type.kind === 'scalar' || type.kind === 'refused') return false;
  if (type.kind === 'vector' && scanner.acceptWord('splat')) {
    scanner.expect(Token.OpenParenthesis);
    expectType(reader, type.element);
    const start = scanner.start;
    for (let lane = 0; lane < type.count; lane++) {
      scanner.seek(start);
      readMember(type.element, lane);
    }
    scanner.expect(Token.CloseParenthesis);
    return true;
  }
  const angled = type.kind === 'struct' ? type.packed : type.kind === 'vector';
  if (!scanner.accept(angled ? Token.OpenAngle : type.kind === 'array' ? Token.OpenBracket : Token.OpenBrace)) {
    return false;
  }
  if (type.kind === 'struct' && angled) scanner.expect(Token.OpenBrace);
  for (let index = 0, member = memberTypeOf(type, 0); member !== undefined; member = memberTypeOf(type, ++index)) {
    if (index > 0) scanner.expect(Token.Comma);
    expectType(reader, member);
    readMember(member, index);
  }
  if (type.kind !== 'vector') scanner.expect(type.kind === 'array' ? Token.CloseBracket : Token.CloseBrace);
  if (angled) scanner.expect(Token.CloseAngle);
  return true;
}

export interface Expression<Operand> {
  opcode: string;
  /** Of a comparison. */
  predicate: string;
  /** What a `getelementptr` indexes, and else the result's type. */
  subject: LlvmType;
  operands: Operand[];
}

const EXPRESSION_OPCODES: ReadonlySet<string> = new Set([
  ...['getelementptr', 'icmp', 'fcmp', 'select', 'extractelement', 'insertelement', 'shufflevector'],
  ...['add', 'sub', 'mul', 'shl', 'lshr', 'ashr', 'and', 'or', 'xor'],
  ...['trunc', 'zext', 'sext', 'bitcast', 'ptrtoint', 'ptrtoaddr', 'inttoptr'],
  ...['fptrunc', 'fpext', 'fptosi', 'fptoui', 'sitofp', 'uitofp'],
]);

/** Reads `opcode (operands)`, which is to give a `type`. This is the last thing that a constant can be. */
export function readExpression<Operand>(
  reader: TextReader,
  type: LlvmType,
  readOperand: (type: LlvmType) => Operand,
): Expression<Operand> {
  const { scanner, types } = reader;
  const opcode = scanner.word;
  if (!EXPRESSION_OPCODES.has(opcode)) throw scanner.expected(`a value of type ${type.name}`);
  scanner.advance();
  skipFlags(scanner);
  const predicate = scanner.word;
  if (opcode === 'icmp' || opcode === 'fcmp') scanner.advance();
  if (scanner.acceptWord('inrange')) scanner.skipNested(Token.OpenParenthesis, Token.CloseParenthesis);
  scanner.expect(Token.OpenParenthesis);
  let subject = type;
  if (opcode === 'getelementptr') {
    subject = types.read();
    scanner.expect(Token.Comma);
  }
  const operands: Operand[] = [];
  do {
    scanner.acceptWord('inrange');
    operands.push(scanner.nested(() => readOperand(types.readValueType())));
  } while (scanner.accept(Token.Comma));
  if (scanner.acceptWord('to')) expectType(reader, type);
  scanner.expect(Token.CloseParenthesis);
  return { opcode, predicate, subject, operands };
}

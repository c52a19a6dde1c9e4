/** Reads the operands of instructions. A constant expression that does not fold becomes instructions. */
import { integer, type Operand } from '@placement/ir';
import { binary, cast, compare, isBinaryOperator, isCast, select } from '../instructions/arithmetic.js';
import { elementAddress } from '../instructions/addresses.js';
import { extractLane, insertLane, shuffle } from '../instructions/vectors.js';
import {
  acceptByteString,
  acceptMembers,
  expectType,
  readExpression,
  readLiteral,
  zeroOf,
  type Expression,
} from '../syntax/constants.js';
import { Token, type Name } from '../syntax/scanner.js';
import { partTypesOf, type LlvmType, type ScalarType } from '../syntax/types.js';
import type { FunctionReader } from './function-reader.js';
import type { Value } from './value.js';

export function readTypedValue(reader: FunctionReader): Value {
  return readValue(reader, reader.types.readValueType());
}

/** Reads `, type value`. */
export function readNextValue(reader: FunctionReader): Value {
  reader.scanner.expect(Token.Comma);
  return readTypedValue(reader);
}

/** Reads `type value`, where the type is given. */
export function readValueOfType(reader: FunctionReader, type: LlvmType): Value {
  expectType(reader.module, type);
  return readValue(reader, type);
}

export function readPointer(reader: FunctionReader): Operand {
  return readValueOfType(reader, reader.types.pointer).parts[0];
}

export function readValue(reader: FunctionReader, type: LlvmType): Value {
  const { scanner, module } = reader;
  if (scanner.kind === Token.Local) return reader.scope.readUse(type);
  const { word, name } = scanner;
  const isNumber = scanner.kind === Token.Integer && Number.isSafeInteger(name);
  if (!isNumber && word !== 'null' && word !== 'true' && word !== 'false') return readConstant(reader, type);
  const literal = isNumber ? name : word;
  const value = module.literals.get(type)?.get(literal);
  if (value === undefined) return readNewLiteral(reader, type, literal);
  scanner.advance();
  return value;
}

function readNewLiteral(reader: FunctionReader, type: LlvmType, literal: Name): Value {
  const literals = reader.module.literals;
  const known = literals.get(type) ?? new Map<Name, Value>();
  const value = readConstant(reader, type);
  literals.set(type, known.set(literal, value));
  return value;
}

function readConstant(reader: FunctionReader, type: LlvmType): Value {
  const parts = type.kind === 'scalar' ? acceptScalar(reader, type) : acceptAggregate(reader, type);
  return parts === undefined ? readEvaluated(reader, type) : { type, parts };
}

function readEvaluated(reader: FunctionReader, type: LlvmType): Value {
  const start = reader.scanner.start;
  const value = evaluate(
    reader,
    readExpression(reader.module, type, (operand) => readValue(reader, operand)),
  );
  if (value?.type !== type) throw reader.scanner.error(`this expression does not give a ${type.name}`, start);
  return value;
}

function acceptScalar(reader: FunctionReader, type: ScalarType): Operand[] | undefined {
  const literal = readLiteral(reader.module, type.scalar);
  if (literal === undefined) return undefined;
  const isThreadLocal = literal.kind === 'symbol' && reader.module.symbols.isThreadLocal(literal.symbol);
  return [isThreadLocal ? reader.emit.apply('thread_local_address', literal) : literal];
}

function acceptAggregate(reader: FunctionReader, type: LlvmType): Operand[] | undefined {
  const scanner = reader.scanner;
  if (scanner.acceptWord('zeroinitializer')) return partTypesOf(type).map(zeroOf);
  if (scanner.acceptWord('undef') || scanner.acceptWord('poison')) {
    return partTypesOf(type).map((part) => ({ kind: 'undefined', type: part }));
  }
  const bytes = acceptByteString(scanner, type);
  if (bytes !== undefined) return Array.from(bytes, (byte) => integer('i8', byte));
  const parts: Operand[] = [];
  return acceptMembers(reader.module, type, (member) => parts.push(...readValue(reader, member).parts))
    ? parts
    : undefined;
}

function evaluate(reader: FunctionReader, expression: Expression<Value>): Value | undefined {
  const { opcode, predicate, subject, operands } = expression;
  const [first, second, third] = operands;
  if (opcode === 'getelementptr') return elementAddress(reader, subject, first, operands.slice(1));
  if (isCast(opcode)) return operands.length === 1 ? cast(reader.emit, opcode, first, subject) : undefined;
  if (opcode === 'select') return operands.length === 3 ? select(reader.emit, first, second, third) : undefined;
  if (opcode === 'insertelement')
    return operands.length === 3 ? insertLane(reader.emit, first, second, third) : undefined;
  if (opcode === 'shufflevector') return operands.length === 3 ? shuffle(reader, first, second, third) : undefined;
  if (operands.length !== 2) return undefined;
  if (opcode === 'extractelement') return extractLane(reader.emit, first, second);
  if (first.type !== second.type) return undefined;
  if (opcode === 'icmp' || opcode === 'fcmp') return compare(reader, opcode, predicate, first, second);
  return isBinaryOperator(opcode) ? binary(reader.emit, opcode, first, second) : undefined;
}

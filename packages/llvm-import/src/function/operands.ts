/** Reads the operands of instructions. A constant expression that does not fold becomes instructions. */
import { NONE } from '@placement/contracts';
import { isFloat, type SsaOperand, type VectorType } from '@placement/ir';
import { binary, cast, compare, isBinaryOperator, isCast, select } from '../instructions/arithmetic.js';
import { elementAddress } from '../instructions/addresses.js';
import { extractLane, insertLane, maskOf, shuffle } from '../instructions/vectors.js';
import { acceptConstant } from '../module/link-time-values.js';
import { readAttachedNode } from '../syntax/attributes.js';
import { acceptByteString, acceptMembers, expectType, readExpression, type Expression } from '../syntax/constants.js';
import { Token } from '../syntax/scanner.js';
import { partTypesOf, portableTypeOf, type LlvmType, type ScalarType } from '../syntax/types.js';
import type { FunctionReader } from './function-reader.js';
import { vectorOf } from './lanes.js';
import type { ScalarOrValue, Value } from './value.js';

export function readTypedValue(reader: FunctionReader): Value {
  return readValue(reader, reader.types.readValueType());
}

/** Reads `, type value`. */
export function readNextValue(reader: FunctionReader): Value {
  return readValue(reader, reader.module.typeAfterComma.read());
}

export function readPointer(reader: FunctionReader): SsaOperand {
  expectType(reader, reader.types.pointer);
  return readScalar(reader, reader.types.pointer);
}

export function readOperand(reader: FunctionReader, type: LlvmType): ScalarOrValue {
  return type.kind === 'scalar' ? readScalar(reader, type) : readValue(reader, type);
}

export function readValue(reader: FunctionReader, type: LlvmType): Value {
  if (type.kind === 'scalar') return { type, parts: [readScalar(reader, type)] };
  if (reader.scanner.at(Token.Local)) return reader.scope.readUse(type);
  const parts = acceptAggregate(reader, type);
  return parts === undefined ? readEvaluated(reader, type) : { type, parts };
}

export function readScalar(reader: FunctionReader, type: ScalarType): SsaOperand {
  const { scanner } = reader;
  const { kind, name } = scanner;
  const { scalar } = type;
  let operand = NONE;
  if (kind === Token.Local) operand = reader.scope.scalarNamed(name, scalar);
  else if (scalar === 'ptr') {
    if (scanner.atWord('null')) operand = reader.ssa.integer(scalar, 0);
  } else if (scanner.atShortInteger() && !isFloat(scalar)) operand = reader.ssa.integer(scalar, Number(name));
  if (operand === NONE) return readRarerScalar(reader, type);
  scanner.advance();
  return operand;
}

function readRarerScalar(reader: FunctionReader, type: ScalarType): SsaOperand {
  if (reader.scanner.at(Token.Local)) return reader.scope.readUse(type).parts[0];
  const constant = acceptConstant(reader.module, type.scalar);
  if (constant === undefined) return readEvaluated(reader, type).parts[0];
  const operand = reader.ssa.constant(constant);
  const isThreadLocal = constant.kind === 'symbol' && reader.module.symbols.isThreadLocal(constant.symbol);
  return isThreadLocal ? reader.emit.apply('thread_local_address', operand) : operand;
}

/** Reads what may follow an instruction's operands, and gives the alignment. */
export function readTrailer({ scanner, module, notes }: FunctionReader): number | undefined {
  let found: number | undefined;
  while (scanner.at(Token.Comma)) {
    const { align, kind } = module.trailerPiece.read();
    found = align ?? found;
    if (kind === undefined) break;
    const node = readAttachedNode(scanner);
    notes?.noteAttachment(kind, node);
  }
  return found;
}

function readEvaluated(reader: FunctionReader, type: LlvmType): Value {
  const start = reader.scanner.start;
  const expression = readExpression(reader, type, (operand) => readValue(reader, operand));
  const value = evaluate(reader, expression);
  if (value?.type !== type) throw reader.scanner.error(`this expression does not give a ${type.name}`, start);
  return value;
}

function acceptAggregate(reader: FunctionReader, type: LlvmType): SsaOperand[] | undefined {
  const { scanner, emit } = reader;
  if (scanner.acceptWord('zeroinitializer')) return partTypesOf(type).map((part) => emit.zero(part));
  if (scanner.acceptWord('undef') || scanner.acceptWord('poison')) {
    return partTypesOf(type).map((part) => emit.ssa.undefinedValue(part));
  }
  const bytes = acceptByteString(scanner, type);
  if (bytes !== undefined) return Array.from(bytes, (byte) => emit.integer('i8', byte));
  const parts: SsaOperand[] = [];
  if (!acceptMembers(reader.module, type, (member) => parts.push(...readValue(reader, member).parts))) return undefined;
  return type.kind === 'vector' ? [vectorOf(emit, portableTypeOf(type) as VectorType, parts)] : parts;
}

function evaluate(reader: FunctionReader, expression: Expression<Value>): Value | undefined {
  const { opcode, predicate, subject, operands } = expression;
  const [first, second, third] = operands;
  if (opcode === 'getelementptr') return elementAddress(reader, subject, first, operands.slice(1));
  if (isCast(opcode)) return operands.length === 1 ? cast(reader.emit, opcode, first, subject) : undefined;
  if (operands.length === 3) {
    if (opcode === 'select') return select(reader.emit, first, second, third);
    if (opcode === 'insertelement') return insertLane(reader.emit, first, second, third);
    if (opcode === 'shufflevector') return shuffle(reader.emit, first, second, maskOf(reader.emit, third));
  }
  if (operands.length !== 2) return undefined;
  if (opcode === 'extractelement') return extractLane(reader.emit, first, second);
  if (first.type !== second.type) return undefined;
  if (opcode === 'icmp' || opcode === 'fcmp') return compare(reader, opcode, predicate, first, second);
  return isBinaryOperator(opcode) ? binary(reader.emit, opcode, first, second) : undefined;
}

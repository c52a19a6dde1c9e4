/** The syntax of arithmetic, comparisons and casts. What is scalar and well typed goes straight to a step. */
import { type BinaryOperator, isLocal, Op } from '@placement/ir';
import { OP_NAMED } from '@placement/ir/internal';
import type { FunctionReader, InstructionReader } from '../function/function-reader.js';
import { readOperand, readScalar, readValue } from '../function/operands.js';
import type { Value } from '../function/value.js';
import { Token } from '../syntax/scanner.js';
import type { TextReader } from '../syntax/type-reader.js';
import type { LlvmType } from '../syntax/types.js';
import { appliesTo, binary, type Cast, cast, castPart, CASTS, compare, predicateOf } from './arithmetic.js';

function readSecond(reader: FunctionReader, type: LlvmType): Value {
  reader.scanner.expect(Token.Comma);
  return readValue(reader, type);
}

export function binaryHead({ types }: TextReader, operator: BinaryOperator, isDisjoint: boolean): InstructionReader {
  const type = types.readValueType();
  if (type.kind !== 'scalar' || !appliesTo(operator, type.scalar)) {
    return (reader) => binary(reader.emit, operator, readValue(reader, type), readSecond(reader, type));
  }
  const op = OP_NAMED[operator];
  // An unrolled loop steps its index so, and only a sum folds into an address.
  const isOffset = isDisjoint && op === Op.Or && (type.scalar === 'i32' || type.scalar === 'i64');
  return (reader) => {
    const left = readScalar(reader, type);
    reader.scanner.expect(Token.Comma);
    const right = readScalar(reader, type);
    return reader.emit.binary(isOffset && !isLocal(right) ? Op.Add : op, left, right);
  };
}

export function compareHead({ scanner, types }: TextReader, opcode: string): InstructionReader {
  const { word } = scanner;
  scanner.advance();
  const type = types.readValueType();
  const predicate = predicateOf(opcode, word);
  if (type.kind !== 'scalar' || !appliesTo(opcode, type.scalar) || predicate === undefined) {
    return (reader) => compare(reader, opcode, word, readValue(reader, type), readSecond(reader, type));
  }
  return (reader) => {
    const left = readScalar(reader, type);
    scanner.expect(Token.Comma);
    return reader.emit.compare(predicate, left, readScalar(reader, type));
  };
}

export function castHead({ types }: TextReader, opcode: Cast): InstructionReader {
  const from = types.readValueType();
  const allows = CASTS[opcode];
  return (reader) => {
    const { emit } = reader;
    const value = readOperand(reader, from);
    const to = reader.module.typeAfterTo.read();
    const isPlain = typeof value === 'number' && to.kind === 'scalar' && opcode !== 'bitcast';
    if (isPlain && allows(emit.typeOf(value), to.scalar)) return castPart(emit, opcode, value, to.scalar);
    return cast(emit, opcode, emit.asValue(value), to);
  };
}

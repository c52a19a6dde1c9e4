import { integer, isInteger, type Operand } from '@placement/ir';
import type { FunctionReader } from '../function/function-reader.js';
import { readPointer, readTypedValue } from '../function/operands.js';
import { loadValue, storeValue } from '../function/transfers.js';
import { constantIntegerOf, type Value } from '../function/value.js';
import { readTrailer } from '../syntax/attributes.js';
import { Token } from '../syntax/scanner.js';
import { readAtomicAlignment, readOrdering, requireAtomicType } from './atomics.js';

export function readLoad(reader: FunctionReader): Value {
  const { scanner, emit } = reader;
  const atomic = scanner.acceptWord('atomic');
  const volatile = scanner.acceptWord('volatile');
  const type = reader.types.readValueType();
  scanner.expect(Token.Comma);
  const address = readPointer(reader);
  if (!atomic) return loadValue(emit, type, address, volatile ? 'volatile' : 'plain');
  requireAtomicType(reader, type);
  const [access, mark] = [readOrdering(reader), readAtomicAlignment(reader, type)];
  const result = emit.newLocal(type.scalar);
  emit.instructions.push({ kind: 'load', result, address, access, position: emit.position, ...mark });
  return { type, parts: [result] };
}

export function readStore(reader: FunctionReader): undefined {
  const { scanner, emit } = reader;
  const atomic = scanner.acceptWord('atomic');
  const volatile = scanner.acceptWord('volatile');
  const value = readTypedValue(reader);
  scanner.expect(Token.Comma);
  const address = readPointer(reader);
  if (!atomic) {
    storeValue(emit, value, address, volatile ? 'volatile' : 'plain');
    return;
  }
  requireAtomicType(reader, value.type);
  const [access, mark] = [readOrdering(reader), readAtomicAlignment(reader, value.type)];
  emit.instructions.push({ kind: 'store', address, value: value.parts[0], access, position: emit.position, ...mark });
}

export function readAlloca(reader: FunctionReader): Value {
  const { scanner, types, emit } = reader;
  const type = types.read();
  let count: Operand = integer('i64', 1);
  let afterComma = scanner.accept(Token.Comma);
  if (afterComma && scanner.word !== 'align' && !scanner.at(Token.Metadata)) {
    const value = readTypedValue(reader);
    if (value.type.kind !== 'scalar' || !isInteger(value.type.scalar)) throw emit.error('the count is no integer');
    count = emit.resize(value.parts[0], 64);
    afterComma = false;
  }
  const align = readTrailer(scanner, afterComma) ?? type.align;
  const constant = constantIntegerOf(count);
  const bytes = Number(constant ?? -1) * type.size;
  if (reader.blocks.length === 0 && constant !== undefined && bytes >= 0 && Number.isSafeInteger(bytes)) {
    return { type: types.pointer, parts: [emit.reserve(bytes, align)] };
  }
  let size = count;
  if (constant !== undefined) size = integer('i64', constant * BigInt(type.size));
  else if (type.size !== 1) size = emit.binary('mul', count, integer('i64', type.size));
  const result = emit.newLocal('ptr');
  emit.instructions.push({ kind: 'alloca', result, size, align, position: emit.position });
  return { type: types.pointer, parts: [result] };
}

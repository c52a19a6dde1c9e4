/** `extractvalue` and `insertvalue`, which only pick and replace parts. */
import type { FunctionReader } from '../function/function-reader.js';
import { readNextValue, readTypedValue } from '../function/operands.js';
import type { Value } from '../function/value.js';
import { Token } from '../syntax/scanner.js';
import { memberTypeOf, type LlvmType } from '../syntax/types.js';

export function readExtractValue(reader: FunctionReader): Value {
  const aggregate = readTypedValue(reader);
  const { type, firstPart } = readPath(reader, aggregate.type);
  return { type, parts: aggregate.parts.slice(firstPart, firstPart + type.partCount) };
}

export function readInsertValue(reader: FunctionReader): Value {
  const aggregate = readTypedValue(reader);
  const member = readNextValue(reader);
  const { type, firstPart } = readPath(reader, aggregate.type);
  if (member.type !== type) throw reader.emit.error(`the member has type ${type.name}, not ${member.type.name}`);
  return { type: aggregate.type, parts: aggregate.parts.toSpliced(firstPart, type.partCount, ...member.parts) };
}

function readPath({ scanner }: FunctionReader, aggregate: LlvmType): { type: LlvmType; firstPart: number } {
  let type = aggregate;
  let firstPart = 0;
  do {
    scanner.expect(Token.Comma);
    const start = scanner.start;
    const index = scanner.readCount();
    const member = type.kind === 'vector' ? undefined : memberTypeOf(type, index);
    if (member === undefined) throw scanner.error(`${type.name} has no member ${index}`, start);
    if (type.kind !== 'struct') firstPart += index * member.partCount;
    else for (let field = 0; field < index; field++) firstPart += type.fields[field].partCount;
    type = member;
  } while (scanner.atCommaBeforeOperand());
  return { type, firstPart };
}

/** Landing pads and `resume`. An `invoke` is read with the calls. */
import type { Clause, SsaOperand } from '@placement/ir';
import type { FunctionReader } from '../function/function-reader.js';
import { readTypedValue } from '../function/operands.js';
import type { Value } from '../function/value.js';
import { partTypesOf, type LlvmType } from '../syntax/types.js';

function requireExceptionType({ emit }: FunctionReader, type: LlvmType): void {
  if (partTypesOf(type).join() === 'ptr,i32') return;
  throw emit.error(`an exception of type ${type.name} is not supported: the unwinder gives a { ptr, i32 }`);
}

export function readResume(reader: FunctionReader): undefined {
  const { type, parts } = readTypedValue(reader);
  requireExceptionType(reader, type);
  reader.emit.resume(parts[0]);
}

export function readLandingPad(reader: FunctionReader): Value {
  const { scanner, types, ssa, emit } = reader;
  const type = types.readValueType();
  requireExceptionType(reader, type);
  let cleanup = scanner.acceptWord('cleanup');
  const clauses: Clause[] = [];
  for (let kind = scanner.word; kind === 'catch' || kind === 'filter'; kind = scanner.word) {
    scanner.advance();
    const names = readTypedValue(reader).parts.map((part) => typeNameOf(reader, part));
    const types = names.filter((name) => name !== undefined);
    if (kind === 'catch' && names.length !== 1) throw emit.error('a `catch` names one type');
    if (kind === 'catch') clauses.push({ kind, type: names[0] });
    else if (types.length === names.length) clauses.push({ kind, types });
    // A filter that allows any type takes no exception, and a pad must ask for something.
    else cleanup = true;
  }
  const parts = [ssa.addLocal('ptr'), ssa.addLocal('i32')];
  emit.landingPad(parts[0], parts[1], clauses, cleanup);
  return { type, parts };
}

/** `null` stands for any type. */
function typeNameOf({ ssa, emit }: FunctionReader, operand: SsaOperand): string | undefined {
  if (ssa.numberOf(operand) === 0) return undefined;
  const constant = operand < 0 ? ssa.constantOf(operand) : undefined;
  if (constant?.kind === 'symbol' && constant.offset === 0) return constant.symbol;
  throw emit.error("an exception's type is a symbol or `null`");
}

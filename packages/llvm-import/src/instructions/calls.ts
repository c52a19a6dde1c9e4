import type { Attributed } from '../function/convention.js';
import { emitCall, type Argument } from '../function/emit-call.js';
import type { FunctionReader } from '../function/function-reader.js';
import { readValue } from '../function/operands.js';
import type { Value } from '../function/value.js';
import { expanderOf, isDropped } from '../intrinsics/intrinsics.js';
import { readAttributes } from '../syntax/attributes.js';
import { Token } from '../syntax/scanner.js';
import type { LlvmType } from '../syntax/types.js';
import { expandEmptyAssembly, readAssemblyConstraints } from './inline-assembly.js';

const NAMED_REGISTER = /^llvm\.(?:read|write)_(?:volatile_)?register\./;

export function readCall(reader: FunctionReader, marker?: 'tail' | 'musttail' | 'notail'): Value | undefined {
  const { scanner, types, module } = reader;
  const attributes = readAttributes(scanner, types);
  const result: Attributed = { type: types.readValueType(), attributes };
  const variadic = scanner.at(Token.OpenParenthesis) && readIsVariadic(reader);
  if (scanner.word === 'asm') {
    const constraints = readAssemblyConstraints(reader);
    const operands = readArguments(reader).map(({ value }) => value);
    module.annotations.readCallAttributes();
    return expandEmptyAssembly(reader.emit, constraints, operands, result.type);
  }
  const name = scanner.at(Token.Global) ? scanner.name : undefined;
  if (typeof name === 'string' && name.startsWith('llvm.')) return readIntrinsicCall(reader, name, result.type);
  const callee = name === undefined ? readValue(reader, types.pointer).parts[0] : module.symbols.readCallee();
  const markedTail = marker === 'tail' || marker === 'musttail';
  const { call, value } = emitCall(reader, callee, readArguments(reader), result, { variadic, markedTail });
  if (marker === 'musttail') {
    if (!call.tail) throw reader.emit.error('a `musttail` call that passes a value in memory is not supported');
    call.mustTail = true;
  }
  module.annotations.noteCall(call, module.annotations.readCallAttributes());
  return value;
}

/** Reads the parameter list of a function type. The arguments repeat all else that it says. */
function readIsVariadic({ scanner, types }: FunctionReader): boolean {
  let variadic = false;
  scanner.expect(Token.OpenParenthesis);
  if (scanner.accept(Token.CloseParenthesis)) return false;
  do {
    variadic = scanner.acceptWord('...');
    if (!variadic) types.read();
  } while (!variadic && scanner.accept(Token.Comma));
  scanner.expect(Token.CloseParenthesis);
  return variadic;
}

/** Metadata strings go into `options`. */
function readArguments(reader: FunctionReader, options: string[] = []): Argument[] {
  const { scanner, types } = reader;
  const list: Argument[] = [];
  scanner.expect(Token.OpenParenthesis);
  while (!scanner.accept(Token.CloseParenthesis)) {
    if (list.length > 0) scanner.expect(Token.Comma);
    if (scanner.acceptWord('metadata')) {
      scanner.expect(Token.Metadata);
      options.push(scanner.readString());
      continue;
    }
    const type = types.readValueType();
    const attributes = readAttributes(scanner, types);
    list.push({ type, attributes, value: readValue(reader, type) });
  }
  return list;
}

function readIntrinsicCall(reader: FunctionReader, name: string, type: LlvmType): Value | undefined {
  const scanner = reader.scanner;
  if (NAMED_REGISTER.test(name)) throw scanner.error(`global register variables are not supported (@${name})`);
  if (isDropped(name)) {
    reader.notes?.noteRecord();
    scanner.skipLine();
    return undefined;
  }
  const expand = expanderOf(name);
  if (expand === undefined) throw scanner.error(`the intrinsic @${name} is not supported`);
  scanner.advance();
  const options: string[] = [];
  const operands = readArguments(reader, options).map(({ value }) => value);
  reader.module.annotations.readCallAttributes();
  return expand(reader, { operands, options, type });
}

/** `call`, `invoke` and `callbr`: of a function, of an intrinsic, or of assembly. */
import { StepTrait } from '@placement/ir';
import { emitStatement, readStatement } from '../assembly/statement.js';
import { emitCall } from '../function/emit-call.js';
import type { FunctionReader, InstructionReader } from '../function/function-reader.js';
import { readLifetimeMarker } from '../function/lifetimes.js';
import { readScalar } from '../function/operands.js';
import { nameOfCallee } from '../function/reachable.js';
import { expanderOf, isDropped, markerNamed } from '../intrinsics/intrinsics.js';
import { type Attributed, readResult, skipFlags } from '../syntax/attributes.js';
import { Token } from '../syntax/scanner.js';
import type { TextReader } from '../syntax/type-reader.js';
import type { ModuleReader } from '../module/module-reader.js';
import type { LlvmType } from '../syntax/types.js';
import { readArguments, readCallAttributes, readInvokeTargets, readJumpTargets, readOperands } from './arguments.js';

/** `marker` is the instruction's first word, such as `tail` or `invoke`. */
export function callHead(text: ModuleReader, marker: string): InstructionReader {
  const { scanner } = text;
  if (marker.endsWith('tail')) scanner.expectWord('call');
  skipFlags(scanner);
  const result = readResult(text);
  const variadic = scanner.at(Token.OpenParenthesis) && readIsVariadic(text);
  if (scanner.word === 'asm') return (reader) => readAssembly(reader, result.type, marker);
  if (marker === 'callbr') throw scanner.error('`callbr` is not supported, except of assembly');
  const intrinsics = new Map<string, InstructionReader>();
  return (reader) => {
    const { name } = scanner;
    if (!scanner.at(Token.Global) || typeof name !== 'string' || !name.startsWith('llvm.')) {
      return readCall(reader, result, variadic, marker);
    }
    let read = intrinsics.get(name);
    if (read === undefined) intrinsics.set(name, (read = intrinsicReader(text, name, result.type, marker)));
    const value = read(reader);
    if (marker === 'invoke') goOnNormally(reader);
    return value;
  };
}

function readCall(reader: FunctionReader, result: Attributed, variadic: boolean, marker: string) {
  const { scanner, module, ssa, types } = reader;
  const isDirect = scanner.at(Token.Global);
  const callee = isDirect ? ssa.constant(module.symbols.readCallee()) : readScalar(reader, types.pointer);
  const list = readArguments(reader);
  const convention = module.conventionOf(result, list.parameters, variadic);
  let traits = readCallAttributes(reader);
  if (isDirect) traits &= ~StepTrait.Untracked;
  if (module.annotations.returningTwice.has(nameOfCallee(ssa, callee))) traits |= StepTrait.ReturnsTwice;
  if (marker === 'musttail') traits |= StepTrait.Tail | StepTrait.MustTail;
  else if (marker === 'tail' && reader.allowsTailCalls && !convention.usesCallersFrame) traits |= StepTrait.Tail;
  const targets = marker === 'invoke' ? readInvokeTargets(reader) : undefined;
  const value = emitCall(reader, callee, list, convention, traits, targets);
  if (marker !== 'musttail' || !convention.usesCallersFrame) return value;
  throw reader.emit.error('a `musttail` call that passes a value in memory is not supported');
}

function readAssembly(reader: FunctionReader, type: LlvmType, marker: string) {
  const statement = readStatement(reader.scanner);
  const operands = readOperands(reader);
  if (marker === 'callbr') return emitStatement(reader, statement, operands, type, readJumpTargets(reader));
  if (marker === 'invoke' && statement.keywords.includes('unwind') && statement.template.trim() !== '') {
    throw reader.emit.error('catching an exception from assembly (`unwind`) is not supported');
  }
  const value = emitStatement(reader, statement, operands, type);
  if (marker === 'invoke') goOnNormally(reader);
  return value;
}

/** Ends an `invoke` of what never throws. */
function goOnNormally(reader: FunctionReader): void {
  const [normal, pad] = readInvokeTargets(reader);
  reader.emit.jump(normal);
  reader.labels.dropEdge(reader.emit.block, pad);
}

/** Reads the parameter list of a function type. The arguments repeat all else that it says. */
function readIsVariadic({ scanner, types }: TextReader): boolean {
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

function intrinsicReader(
  { scanner, target }: ModuleReader,
  name: string,
  type: LlvmType,
  marker: string,
): InstructionReader {
  const lifetime = markerNamed(name);
  if (lifetime !== undefined) return (reader): undefined => readLifetimeMarker(reader, lifetime);
  if (isDropped(name)) {
    return (reader): undefined => {
      reader.notes?.noteRecord();
      if (marker !== 'invoke') return void scanner.skipLine();
      scanner.advance();
      scanner.skipNested(Token.OpenParenthesis, Token.CloseParenthesis);
      readCallAttributes(reader);
    };
  }
  const expand = expanderOf(name, target);
  if (expand === undefined) throw scanner.error(`the intrinsic @${name} is not supported`);
  return (reader) => {
    scanner.advance();
    const options: string[] = [];
    return expand(reader, { operands: readOperands(reader, options), options, type });
  };
}

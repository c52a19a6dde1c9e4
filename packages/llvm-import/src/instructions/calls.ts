import { StepTrait } from '@placement/ir';
import { type Arguments, emitCall } from '../function/emit-call.js';
import type { FunctionReader, InstructionReader } from '../function/function-reader.js';
import { readOperand, readScalar } from '../function/operands.js';
import { nameOfCallee } from '../function/reachable.js';
import type { ScalarOrValue, Value } from '../function/value.js';
import { expanderOf, isDropped } from '../intrinsics/intrinsics.js';
import { type Attributed, readResult, skipFlags } from '../syntax/attributes.js';
import { Token } from '../syntax/scanner.js';
import type { TextReader } from '../syntax/type-reader.js';
import type { LlvmType } from '../syntax/types.js';
import { expandEmptyAssembly, readAssemblyConstraints } from './inline-assembly.js';

const NAMED_REGISTER = /^llvm\.(?:read|write)_(?:volatile_)?register\./;

/** `marker` is the instruction's first word, such as `tail`. */
export function callHead(text: TextReader, marker: string): InstructionReader {
  const { scanner } = text;
  if (marker !== 'call') scanner.expectWord('call');
  skipFlags(scanner);
  const result = readResult(text);
  const variadic = scanner.at(Token.OpenParenthesis) && readIsVariadic(text);
  if (scanner.word === 'asm') {
    return (reader) =>
      expandEmptyAssembly(reader.emit, readAssemblyConstraints(reader), readOperands(reader), result.type);
  }
  const intrinsics = new Map<string, InstructionReader>();
  return (reader) => {
    const { name } = scanner;
    if (!scanner.at(Token.Global) || typeof name !== 'string' || !name.startsWith('llvm.')) {
      return readCall(reader, result, variadic, marker);
    }
    let read = intrinsics.get(name);
    if (read === undefined) intrinsics.set(name, (read = intrinsicReader(text, name, result.type)));
    return read(reader);
  };
}

function readCall(reader: FunctionReader, result: Attributed, variadic: boolean, marker: string) {
  const { scanner, module, ssa, types } = reader;
  const callee = scanner.at(Token.Global)
    ? ssa.constant(module.symbols.readCallee())
    : readScalar(reader, types.pointer);
  const list = readArguments(reader);
  const convention = module.conventionOf(result, list.parameters, variadic);
  const returnsTwice = readCallAttributes(reader) || module.annotations.returningTwice.has(nameOfCallee(ssa, callee));
  let traits = returnsTwice ? StepTrait.ReturnsTwice : StepTrait.None;
  if (marker === 'musttail') traits |= StepTrait.Tail | StepTrait.MustTail;
  else if (marker === 'tail' && reader.allowsTailCalls && !convention.usesCallersFrame) traits |= StepTrait.Tail;
  const value = emitCall(reader, callee, list, convention, traits);
  if (marker !== 'musttail' || !convention.usesCallersFrame) return value;
  throw reader.emit.error('a `musttail` call that passes a value in memory is not supported');
}

/** Reads what follows the arguments, and says whether it has the call return twice. */
function readCallAttributes({ scanner, module: { annotations, symbols } }: FunctionReader): boolean {
  let returnsTwice = false;
  while (annotations.seesAttribute()) {
    const position = scanner.start;
    const set = annotations.readSet();
    const reason = set.objectionAt(false);
    if (reason !== undefined) symbols.lateChecks.push({ position, objection: () => reason });
    returnsTwice ||= set.honoured.has('returns_twice');
  }
  if (!scanner.accept(Token.OpenBracket)) return returnsTwice;
  const position = scanner.start;
  throw scanner.error(`the operand bundle \`${scanner.readString()}\` is not supported`, position);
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

/** Metadata strings go into `options`. */
function readArguments(reader: FunctionReader, options?: string[]): Arguments {
  const { scanner, module } = reader;
  const parameters: Attributed[] = [];
  const values: ScalarOrValue[] = [];
  scanner.expect(Token.OpenParenthesis);
  while (!scanner.accept(Token.CloseParenthesis)) {
    if (values.length > 0) scanner.expect(Token.Comma);
    if (scanner.acceptWord('metadata')) {
      scanner.expect(Token.Metadata);
      const option = scanner.readString();
      options?.push(option);
      continue;
    }
    const parameter = module.parameter.read();
    parameters.push(parameter);
    values.push(readOperand(reader, parameter.type));
  }
  return { parameters, values };
}

/** Reads the rest of a call that has no convention. */
function readOperands(reader: FunctionReader, options?: string[]): Value[] {
  const { values } = readArguments(reader, options);
  readCallAttributes(reader);
  return values.map((value) => reader.emit.asValue(value));
}

function intrinsicReader({ scanner }: TextReader, name: string, type: LlvmType): InstructionReader {
  if (NAMED_REGISTER.test(name)) throw scanner.error(`global register variables are not supported (@${name})`);
  if (isDropped(name)) {
    return ({ notes }): undefined => {
      notes?.noteRecord();
      scanner.skipLine();
    };
  }
  const expand = expanderOf(name);
  if (expand === undefined) throw scanner.error(`the intrinsic @${name} is not supported`);
  return (reader) => {
    scanner.advance();
    const options: string[] = [];
    return expand(reader, { operands: readOperands(reader, options), options, type });
  };
}

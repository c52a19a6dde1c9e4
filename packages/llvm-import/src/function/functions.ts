/** Reads declarations and definitions of functions: the header, and then the blocks. */
import { type FunctionDefinition, LIMITS, type LocalId, type Operand, type Phi, type Position } from '@placement/ir';
import { FunctionNotes } from '../debug/function-notes.js';
import { acceptTerminator, readPhi } from '../instructions/control.js';
import { readInstruction } from '../instructions/instructions.js';
import { declarationOf, readBinding } from '../module/linkage.js';
import type { ModuleReader } from '../module/module-reader.js';
import { localName, symbolName } from '../module/symbol-table.js';
import { readAlignment, readAttributes, readTrailer } from '../syntax/attributes.js';
import { Token, type Name } from '../syntax/scanner.js';
import { conventionOf, unpack, type Attributed } from './convention.js';
import { FunctionReader } from './function-reader.js';
import { blankUnevaluated } from './unevaluated.js';

const TOO_LONG = `a function has at most ${LIMITS.instructions} instructions, counting each lane of a vector; split it`;

interface Parameter extends Attributed {
  name: Name | undefined;
}

interface HeaderEnd {
  section?: string;
  align?: number;
  subprogram?: Name;
}

/** A declaration's types are not read: each call states its own, and an unused one may name any type. */
export function readDeclaration(module: ModuleReader): void {
  const scanner = module.scanner;
  const position = scanner.start;
  scanner.advance();
  while (scanner.accept(Token.Metadata));
  const binding = readBinding(scanner);
  const name = skipSignature(module);
  readHeaderEnd(module, name, position, false);
  if (!name.startsWith('llvm.')) module.symbols.define(declarationOf(name, binding, position));
}

function skipSignature({ scanner }: ModuleReader): string {
  while (!scanner.at(Token.Global) && !scanner.startsLine) scanner.advance();
  const name = symbolName(scanner.readName(Token.Global, "the function's name"));
  scanner.skipNested(Token.OpenParenthesis, Token.CloseParenthesis);
  return name;
}

export function readDefinition(module: ModuleReader): void {
  const { scanner, types, symbols } = module;
  const position = scanner.start;
  scanner.advance();
  const binding = readBinding(scanner);
  if (binding.keyword === 'available_externally') {
    // The body is only there to be inlined.
    const name = skipSignature(module);
    readHeaderEnd(module, name, position, true);
    scanner.skipNested(Token.OpenBrace, Token.CloseBrace);
    return symbols.define(declarationOf(name, binding, position));
  }
  const result = { attributes: readAttributes(scanner, types), type: types.readValueType() };
  const name = symbolName(scanner.readName(Token.Global, "the function's name"));
  const { parameters: declared, variadic } = readParameters(module);
  const { section, align, subprogram } = readHeaderEnd(module, name, position, true);
  const convention = conventionOf(module, result, declared, variadic);
  if (convention.privateBecause !== undefined) {
    if (variadic) throw scanner.error(convention.privateBecause, position);
    symbols.requireInternal(name, convention.privateBecause, position);
  }

  const reader = new FunctionReader(module, convention);
  reader.emit.position = position;
  const parameters = bindParameters(reader, declared);
  const notes = (reader.notes = subprogram === undefined ? undefined : new FunctionNotes(reader, subprogram));
  scanner.onAttachment = notes?.noteAttachment.bind(notes);
  scanner.expect(Token.OpenBrace);
  let room = LIMITS.instructions;
  do room -= readBlock(reader, room);
  while (!scanner.accept(Token.CloseBrace));
  scanner.onAttachment = undefined;
  reader.scope.finish(reader.blocks);

  const { linkage, visibility, preemptible } = binding;
  const definition: FunctionDefinition = {
    kind: 'function',
    name,
    linkage,
    visibility,
    preemptible,
    position,
    signature: convention.signature,
    parameters,
    locals: reader.emit.locals,
    blocks: reader.blocks,
    section,
    align,
  };
  symbols.define(definition);
  if (notes !== undefined) module.debug.noteFunction(definition, notes);
  blankUnevaluated(reader);
}

function readParameters({ scanner, types }: ModuleReader): { parameters: Parameter[]; variadic: boolean } {
  const parameters: Parameter[] = [];
  let variadic = false;
  scanner.expect(Token.OpenParenthesis);
  while (!variadic && !scanner.at(Token.CloseParenthesis)) {
    if (parameters.length > 0) scanner.expect(Token.Comma);
    variadic = scanner.acceptWord('...');
    if (variadic) break;
    const type = types.readValueType();
    const attributes = readAttributes(scanner, types);
    const name = scanner.at(Token.Local) ? scanner.readName(Token.Local, 'a name') : undefined;
    parameters.push({ type, attributes, name });
  }
  scanner.expect(Token.CloseParenthesis);
  return { parameters, variadic };
}

/** Reads from the end of the parameters to the body, or else to the end of the line. */
function readHeaderEnd(
  { scanner, annotations }: ModuleReader,
  name: string,
  position: Position,
  hasBody: boolean,
): HeaderEnd {
  const placement: HeaderEnd = {};
  const attributes: Name[] = [];
  while (!scanner.startsLine && !(hasBody && scanner.at(Token.OpenBrace))) {
    const word = scanner.word;
    if (word === 'prefix' || word === 'prologue' || word === 'gc') throw scanner.error(`\`${word}\` is not supported`);
    if (scanner.acceptWord('section')) placement.section = scanner.readString();
    else if (scanner.acceptWord('align')) placement.align = readAlignment(scanner);
    else if (scanner.at(Token.Metadata) && scanner.name === 'dbg') {
      scanner.advance();
      placement.subprogram = scanner.readName(Token.Metadata, 'a metadata node');
    } else {
      if (scanner.at(Token.Hash) || scanner.at(Token.Word)) attributes.push(word || scanner.name);
      scanner.advance();
    }
  }
  annotations.noteFunction(name, attributes, position);
  return placement;
}

function bindParameters(reader: FunctionReader, declared: readonly Parameter[]): LocalId[] {
  const { emit, scope, convention } = reader;
  const parameters = emit.newLocals(convention.signature.parameters);
  const carriers: Operand[] = [...parameters];
  if (convention.resultInMemory) reader.resultAddress = carriers.shift();
  for (const { name, type } of declared) scope.define(name ?? scope.implicitName(), unpack(emit, type, carriers), 0);
  return parameters;
}

/** Gives the number of instructions that the block comes to, which may be at most `room`. */
function readBlock(reader: FunctionReader, room: number): number {
  const { scanner, emit, scope, blocks } = reader;
  const start = scanner.start;
  const label = scanner.at(Token.Label) ? scanner.readName(Token.Label, 'a label') : scope.implicitName();
  scope.defineLabel(label, blocks.length, start);
  const phis: Phi[] = [];
  let pastPhis = blocks.length === 0;
  for (;;) {
    for (; scanner.at(Token.Hash); scanner.skipLine()) reader.notes?.noteRecord();
    emit.position = scanner.start;
    const count = phis.length + emit.instructions.length + 1;
    if (count > room) throw emit.error(TOO_LONG);
    reader.notes?.noteInstruction();
    const firstNewLocal = emit.locals.length;
    let name: Name | undefined;
    if (scanner.at(Token.Local)) {
      name = scanner.readName(Token.Local, 'a name');
      scanner.expect(Token.Equals);
    } else {
      const terminator = acceptTerminator(reader);
      if (terminator !== undefined) {
        readTrailer(scanner, false);
        blocks.push({ name: localName(label), phis, instructions: emit.instructions.splice(0), terminator });
        return count;
      }
    }
    const isPhi = scanner.acceptWord('phi');
    if (isPhi && pastPhis) throw emit.error('a phi must stand at the start of a block other than the entry');
    pastPhis = !isPhi;
    const value = isPhi ? readPhi(reader, phis) : readInstruction(reader);
    readTrailer(scanner, false);
    if (value !== undefined && value.type !== reader.types.void) {
      scope.define(name ?? scope.implicitName(), value, firstNewLocal);
    } else if (name !== undefined) throw emit.error(`%${name} names an instruction that gives no value`);
  }
}

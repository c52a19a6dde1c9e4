/** Reads declarations and definitions of functions: the header, and then the blocks. */
import { type FunctionDefinition, LIMITS, type LocalId, type Operand, type Phi, type Position } from '@placement/ir';
import { FunctionNotes } from '../debug/function-notes.js';
import { acceptTerminator, readPhi } from '../instructions/control.js';
import { refuseLiveHandlers } from '../instructions/exceptions.js';
import { readInstruction } from '../instructions/instructions.js';
import { type Binding, declarationOf, readBinding } from '../module/linkage.js';
import type { ModuleReader } from '../module/module-reader.js';
import { localName, symbolName } from '../module/symbol-table.js';
import { readAttributes, readTrailer, skipAttachment } from '../syntax/attributes.js';
import { Token, type Name } from '../syntax/scanner.js';
import { conventionOf, unpack, type Attributed } from './convention.js';
import { FunctionReader } from './function-reader.js';
import { readHeaderEnd, skipSignature } from './header.js';
import { blankUnevaluated } from './unevaluated.js';

const TOO_LONG = `a function has at most ${LIMITS.instructions} instructions, counting each lane of a vector; split it`;

interface Parameter extends Attributed {
  name: Name | undefined;
}

export function readDeclaration(module: ModuleReader): void {
  const scanner = module.scanner;
  const position = scanner.start;
  scanner.advance();
  while (scanner.at(Token.Metadata)) skipAttachment(scanner);
  declare(module, readBinding(scanner), position, false);
}

function declare(module: ModuleReader, binding: Binding, position: Position, hasBody: boolean): void {
  const declaration = declarationOf(skipSignature(module), binding, position);
  module.annotations.noteSymbol(declaration, readHeaderEnd(module, declaration.name, hasBody).attributes);
  if (!declaration.name.startsWith('llvm.')) module.symbols.define(declaration);
}

export function readDefinition(module: ModuleReader): void {
  const { scanner, types, symbols } = module;
  const position = scanner.start;
  scanner.advance();
  const binding = readBinding(scanner);
  if (binding.keyword === 'available_externally') {
    // The body is only there to be inlined.
    declare(module, binding, position, true);
    return scanner.skipNested(Token.OpenBrace, Token.CloseBrace);
  }
  const result = { attributes: readAttributes(scanner, types), type: types.readValueType() };
  const name = symbolName(scanner.readName(Token.Global, "the function's name"));
  const { parameters: declared, variadic } = readParameters(module);
  const { properties, attributes, subprogram, sanitiserMark, association } = readHeaderEnd(module, name, true);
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
  refuseLiveHandlers(reader);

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
    ...properties,
  };
  symbols.define(definition);
  module.annotations.noteSymbol(definition, attributes);
  if (sanitiserMark !== undefined) module.sanitiserMarks.set(definition, sanitiserMark);
  if (association !== undefined) module.associations.set(definition, association);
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

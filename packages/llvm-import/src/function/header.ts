/** Reads declarations of functions, and the headers of definitions. */
import type { FunctionHeader, Position } from '@placement/ir';
import { SYMBOL_PROPERTIES } from '../lists/symbol-properties.js';
import { VALUE_ATTRIBUTES } from '../lists/value-attributes.js';
import type { AttributeSet } from '../module/attribute-set.js';
import { readInitialiser } from '../module/initialisers.js';
import { type Binding, declarationOf, readBinding } from '../module/linkage.js';
import type { ModuleReader } from '../module/module-reader.js';
import { acceptLayout, type Layout, skipProperty } from '../module/properties.js';
import { symbolName } from '../module/symbol-table.js';
import { type Attributed, isTypeWord, readAttachment, readAttribute, readResult } from '../syntax/attributes.js';
import { Token, type Name } from '../syntax/scanner.js';
import type { Convention } from './convention.js';

/** What it takes to read a function's body. */
export interface Body {
  readonly header: FunctionHeader;
  readonly convention: Convention;
  readonly parameters: readonly Attributed[];
  readonly parameterNames: readonly (Name | undefined)[];
  readonly attributes: readonly AttributeSet[];
  readonly subprogram: Name | undefined;
  /** Of the `{`. */
  readonly start: Position;
  /** Of the token after the `}`. */
  end: Position;
  /** Parameters that the text lacks, for which `...` stands in a call. */
  readonly forwarded: readonly Attributed[] | undefined;
  /** A lifetime starts for an object that can't be told, so the body is read without its markers. */
  hasStrayLifetime: boolean;
}

export function readDeclaration(module: ModuleReader): void {
  const scanner = module.scanner;
  const position = scanner.start;
  scanner.advance();
  while (scanner.at(Token.Metadata)) readAttachment(scanner);
  declare(module, readBinding(scanner), position, false);
}

function declare(module: ModuleReader, binding: Binding, position: Position, hasBody: boolean): void {
  const declaration = declarationOf(skipSignature(module), binding, position);
  module.annotations.noteSymbol(declaration, readHeaderEnd(module, declaration.name, hasBody).attributes);
  if (!declaration.name.startsWith('llvm.')) module.symbols.define(declaration);
}

/** Reads up to the body, or past one that is only there to be inlined. */
export function readDefinition(module: ModuleReader): Body | undefined {
  const { scanner, symbols } = module;
  const position = scanner.start;
  scanner.advance();
  const binding = readBinding(scanner);
  if (binding.keyword === 'available_externally') {
    declare(module, binding, position, true);
    scanner.skipNested(Token.OpenBrace, Token.CloseBrace);
    return undefined;
  }
  const result = readResult(module);
  const name = symbolName(scanner.readName(Token.Global, "the function's name"));
  const { parameters, parameterNames, variadic } = readParameters(module);
  const { properties: rest, attributes, attached } = readHeaderEnd(module, name, true);
  const convention = module.conventionOf(result, parameters, variadic);
  const { signature, privateBecause } = convention;
  if (privateBecause !== undefined && variadic) throw scanner.error(privateBecause, position);

  const { linkage, visibility, preemptible } = binding;
  const header = { kind: 'function', name, linkage, visibility, preemptible, position, signature, ...rest } as const;
  symbols.define(header);
  if (privateBecause !== undefined) symbols.requireInternal(name, privateBecause, position);
  module.annotations.noteSymbol(header, attributes);
  const [sanitiserMark, association] = [attached.get('func_sanitize'), attached.get('associated')];
  if (sanitiserMark !== undefined) module.sanitiserMarks.set(header, sanitiserMark);
  if (association !== undefined) module.associations.set(header, association);
  const [subprogram, start] = [attached.get('dbg'), scanner.start];
  return {
    header,
    convention,
    parameters,
    parameterNames,
    attributes,
    subprogram,
    start,
    end: start,
    forwarded: undefined,
    hasStrayLifetime: false,
  };
}

function readParameters({ scanner, parameter }: ModuleReader) {
  const parameters: Attributed[] = [];
  const parameterNames: (Name | undefined)[] = [];
  let variadic = false;
  scanner.expect(Token.OpenParenthesis);
  while (!scanner.at(Token.CloseParenthesis)) {
    if (parameters.length > 0) scanner.expect(Token.Comma);
    variadic = scanner.acceptWord('...');
    if (variadic) break;
    parameters.push(parameter.read());
    parameterNames.push(scanner.at(Token.Local) ? scanner.readName(Token.Local, 'a name') : undefined);
  }
  scanner.expect(Token.CloseParenthesis);
  return { parameters, parameterNames, variadic };
}

/**
 * Gives the name. The types are not read, and attributes are refused only if they are unknown: each call states its
 * own, and a function that is never called may have any.
 */
function skipSignature(module: ModuleReader): string {
  const scanner = module.scanner;
  while (!scanner.at(Token.Global) && !scanner.startsLine) skipPart(module);
  const name = symbolName(scanner.readName(Token.Global, "the function's name"));
  const start = scanner.start;
  scanner.expect(Token.OpenParenthesis);
  while (!scanner.accept(Token.CloseParenthesis)) {
    if (scanner.at(Token.End)) throw scanner.error('this `(` is never closed', start);
    skipPart(module);
  }
  return name;
}

function skipPart({ scanner, types }: ModuleReader): void {
  const { word, start } = scanner;
  if (scanner.at(Token.OpenParenthesis)) return scanner.skipNested(Token.OpenParenthesis, Token.CloseParenthesis);
  const isAttribute = word === '' ? scanner.at(Token.String) : !isTypeWord(word, types);
  if (!isAttribute || VALUE_ATTRIBUTES.verdictOf(word) !== undefined) return scanner.advance();
  const { name, value } = readAttribute(scanner);
  VALUE_ATTRIBUTES.admit(scanner, name, value, start);
}

/** Reads from the end of the parameters to the body, or else to the end of the line. */
function readHeaderEnd(module: ModuleReader, name: string, hasBody: boolean) {
  const { scanner, types, annotations } = module;
  const properties: Layout & Pick<FunctionHeader, 'prefix' | 'prologue' | 'personality'> = {
    section: undefined,
    align: undefined,
  };
  const attributes: AttributeSet[] = [];
  const attached = new Map<Name, Name>();
  while (hasBody ? !scanner.at(Token.OpenBrace) : !scanner.startsLine) {
    const word = scanner.word;
    if (scanner.at(Token.Metadata)) attached.set(...readAttachment(scanner));
    else if (word === 'prefix' || word === 'prologue' || word === 'personality') {
      scanner.advance();
      const items = readInitialiser(module, types.read());
      const first = items.at(0);
      if (word !== 'personality') properties[word] = items;
      else if (first?.kind === 'symbol') properties.personality = first.symbol;
    } else if (acceptLayout(module, name, properties)) continue;
    else if (word !== '' && SYMBOL_PROPERTIES.verdictOf(word) !== undefined) skipProperty(scanner);
    else if (word !== '' || scanner.at(Token.Hash) || scanner.at(Token.String)) attributes.push(annotations.readSet());
    else throw scanner.expected(hasBody ? '`{`' : 'an attribute');
  }
  return { properties, attributes, attached };
}

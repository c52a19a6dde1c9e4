/** The parts of a function's header that are not its signature, and the signature of one whose body is not needed. */
import type { DataItem } from '@placement/ir';
import { SYMBOL_PROPERTIES } from '../lists/symbol-properties.js';
import { VALUE_ATTRIBUTES } from '../lists/value-attributes.js';
import { type FunctionAttributes, NO_FUNCTION_ATTRIBUTES } from '../module/annotations.js';
import { readInitialiser } from '../module/initialisers.js';
import type { ModuleReader } from '../module/module-reader.js';
import { acceptLayout, type Layout, skipProperty } from '../module/properties.js';
import { symbolName } from '../module/symbol-table.js';
import { isTypeWord, readAttribute, skipAttachment } from '../syntax/attributes.js';
import { Token, type Name } from '../syntax/scanner.js';

export interface HeaderEnd {
  readonly properties: Layout & { prefix?: DataItem[]; prologue?: DataItem[] };
  attributes: FunctionAttributes;
  subprogram: Name | undefined;
  /** The node of `!func_sanitize`. */
  sanitiserMark: Name | undefined;
  /** The node of `!associated`. */
  association: Name | undefined;
}

/**
 * Gives the name. The types are not read, and attributes are refused only if they are unknown: each call states its
 * own, and a function that is never called may have any.
 */
export function skipSignature(module: ModuleReader): string {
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
export function readHeaderEnd(module: ModuleReader, name: string, hasBody: boolean): HeaderEnd {
  const { scanner, types, annotations } = module;
  const properties: HeaderEnd['properties'] = { section: undefined, align: undefined };
  const end: HeaderEnd = {
    properties,
    attributes: NO_FUNCTION_ATTRIBUTES,
    subprogram: undefined,
    sanitiserMark: undefined,
    association: undefined,
  };
  scanner.onAttachment = (kind, node) => {
    if (kind === 'dbg') end.subprogram = node;
    else if (kind === 'func_sanitize') end.sanitiserMark = node;
    else if (kind === 'associated') end.association = node;
  };
  while (hasBody ? !scanner.at(Token.OpenBrace) : !scanner.startsLine) {
    const word = scanner.word;
    if (scanner.at(Token.Metadata)) skipAttachment(scanner);
    else if (word === 'prefix' || word === 'prologue' || word === 'personality') {
      scanner.advance();
      const items = readInitialiser(module, types.read());
      if (word !== 'personality') properties[word] = items;
    } else if (acceptLayout(module, name, properties)) continue;
    else if (word !== '' && SYMBOL_PROPERTIES.verdictOf(word) !== undefined) skipProperty(scanner);
    else if (word !== '' || scanner.at(Token.Hash) || scanner.at(Token.String)) {
      end.attributes = annotations.readOnto(end.attributes);
    } else throw scanner.expected(hasBody ? '`{`' : 'an attribute');
  }
  scanner.onAttachment = undefined;
  return end;
}

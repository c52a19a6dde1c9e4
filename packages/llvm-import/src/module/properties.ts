/** What may follow a global's initialiser or a function's parameters. */
import type { SectionGroup } from '@placement/ir';
import { SYMBOL_PROPERTIES } from '../lists/symbol-properties.js';
import { readAlignment, readAttribute } from '../syntax/attributes.js';
import { Token, type Scanner } from '../syntax/scanner.js';
import type { ModuleReader } from './module-reader.js';

export interface Layout {
  section: string | undefined;
  align: number | undefined;
  group?: SectionGroup;
}

/** Reads a section, an alignment or a comdat, if one comes next. */
export function acceptLayout({ scanner, comdats }: ModuleReader, name: string, layout: Layout): boolean {
  if (scanner.acceptWord('align')) layout.align = readAlignment(scanner);
  else if (scanner.acceptWord('section')) layout.section = scanner.readString() || undefined;
  else if (scanner.word === 'comdat') layout.group = comdats.readUse(name);
  else return false;
  return true;
}

/** Passes over a word and its argument, unless that is to be refused. */
export function skipProperty(scanner: Scanner): void {
  const position = scanner.start;
  if (!scanner.at(Token.Word)) throw scanner.expected('a property');
  const { name, value } = readAttribute(scanner);
  const text = scanner.at(Token.String) && !scanner.startsLine ? scanner.readString() : value;
  if (SYMBOL_PROPERTIES.verdictOf(name, text)?.kind === 'honoured') {
    throw scanner.error(`\`${name}\` cannot stand here`, position);
  }
  SYMBOL_PROPERTIES.admit(scanner, name, text, position);
}

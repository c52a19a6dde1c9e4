/** Global variables, aliases and indirect functions. */
import type { Alias, SsaSymbol, Position } from '@placement/ir';
import { readAttachment } from '../syntax/attributes.js';
import { type Name, Token } from '../syntax/scanner.js';
import type { AttributeSet } from './attribute-set.js';
import { readInitialiser } from './initialisers.js';
import { readLinkTimeValue } from './link-time-values.js';
import { declarationOf, readBinding, type Binding } from './linkage.js';
import type { ModuleReader } from './module-reader.js';
import { acceptLayout, type Layout, skipProperty } from './properties.js';
import { symbolName } from './symbol-table.js';

const KINDS = ['global', 'constant', 'alias', 'ifunc'];

export function readGlobal(reader: ModuleReader): void {
  const { scanner, annotations } = reader;
  const position = scanner.start;
  const name = symbolName(scanner.readName(Token.Global, 'a global name'));
  scanner.expect(Token.Equals);
  const binding = readBinding(scanner);
  while (scanner.at(Token.Word) && !KINDS.includes(scanner.word) && !reader.types.startsType(scanner.word)) {
    skipProperty(scanner);
  }
  if (scanner.acceptWord('alias')) return void readAlias(reader, name, binding, position);
  if (scanner.acceptWord('ifunc')) return void reader.indirectFunctions.add(readAlias(reader, name, binding, position));
  const readOnly = scanner.acceptWord('constant');
  if (!readOnly) scanner.expectWord('global');
  if (binding.keyword === 'appending' || name === 'llvm.global_ctors' || name === 'llvm.global_dtors') {
    reader.specialGlobals.read(name, position);
    readOptions(reader, name, position);
    return;
  }

  const type = reader.types.read();
  const hasInitialiser = binding.keyword !== 'external' && binding.keyword !== 'extern_weak';
  const items = hasInitialiser ? readInitialiser(reader, type) : [];
  const { section, align = type.align, group, association } = readOptions(reader, name, position);
  const attributes: AttributeSet[] = [];
  while (annotations.seesAttribute()) attributes.push(annotations.readSet());
  const { linkage, visibility, preemptible, threadLocal } = binding;
  const symbol: SsaSymbol =
    hasInitialiser && binding.keyword !== 'available_externally'
      ? { kind: 'data', name, linkage, visibility, preemptible, position, items, align, readOnly, threadLocal, section }
      : declarationOf(name, binding, position);
  if (binding.model !== undefined) Object.assign(symbol, binding.model);
  if (symbol.kind === 'data' && group !== undefined) symbol.group = group;
  if (symbol.kind === 'data' && association !== undefined) reader.associations.set(symbol, association);
  annotations.noteSymbol(symbol, attributes);
  reader.symbols.define(symbol);
}

function readOptions(reader: ModuleReader, name: string, position: Position): Layout & { association?: Name } {
  const scanner = reader.scanner;
  const options: Layout & { association?: Name } = { section: undefined, align: undefined };
  while (scanner.accept(Token.Comma)) {
    if (scanner.at(Token.Metadata)) {
      const [kind, node] = readAttachment(scanner);
      if (kind === 'dbg') reader.describedGlobals.push({ symbol: name, reference: node, position });
      else if (kind === 'associated') options.association = node;
    } else if (!acceptLayout(reader, name, options)) skipProperty(scanner);
  }
  return options;
}

function readAlias(reader: ModuleReader, name: string, binding: Binding, position: Position): Alias {
  const { scanner, types } = reader;
  types.read();
  if (scanner.at(Token.OpenParenthesis)) scanner.skipNested(Token.OpenParenthesis, Token.CloseParenthesis);
  scanner.expect(Token.Comma);
  scanner.acceptWord('ptr');
  const start = scanner.start;
  const target = readLinkTimeValue(reader, types.pointer);
  if (target.kind !== 'symbol') throw scanner.error('an alias must name a symbol', start);
  while (scanner.accept(Token.Comma)) skipProperty(scanner);
  const { linkage, visibility, preemptible } = binding;
  const alias: Alias = { kind: 'alias', name, linkage, visibility, preemptible, position, target };
  reader.symbols.define(alias);
  return alias;
}

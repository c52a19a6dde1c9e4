/** The metadata that asks something of the back end: named lists, module flags, `!func_sanitize` and `!associated`. */
import { type DataDefinition, type DataItem, type FunctionHeader, symbolAddress } from '@placement/ir';
import type { MetadataNode } from '../debug/metadata.js';
import { MODULE_FLAGS, NAMED_METADATA } from '../lists/metadata-kinds.js';
import { Token, type Name, type Scanner } from '../syntax/scanner.js';
import type { ModuleFlags } from './honour-flags.js';
import { readInitialiser } from './initialisers.js';
import { readLinkTimeValue } from './link-time-values.js';
import type { ModuleReader } from './module-reader.js';

/** Refuses what must be, and gives the module flags that are on. */
export function readModuleFlags({ scanner, annotations, metadata }: ModuleReader): ModuleFlags {
  for (const [name, position] of annotations.namedLists) {
    // Only these are read, as the nodes of another list may be most of the file.
    const isEmpty = NAMED_METADATA.verdictOf(name)?.kind === 'refused' && metadata.namedList(name).length === 0;
    NAMED_METADATA.admit(scanner, name, isEmpty ? 'empty' : '', position);
  }
  const flags = new Map<string, string>();
  for (const node of metadata.namedList('llvm.module.flags')) {
    const { name, value } = readFlag(scanner, node);
    MODULE_FLAGS.admit(scanner, name, value, node.position);
    if (value !== '0' || name.endsWith('-offset')) flags.set(name, value);
  }
  return flags;
}

/** Reads `!{i32 behaviour, !"name", value}`. A value that is neither an integer nor a string is given as empty. */
function readFlag(scanner: Scanner, node: MetadataNode): { name: string; value: string } {
  enterTuple(scanner, node);
  scanner.expectWord('i32');
  scanner.readCount();
  scanner.expect(Token.Comma);
  scanner.readName(Token.Metadata, "the flag's name");
  const name = scanner.readString();
  scanner.expect(Token.Comma);
  scanner.advance();
  if (scanner.at(Token.String)) return { name, value: scanner.readString() };
  if (scanner.at(Token.Integer)) return { name, value: scanner.spelling() };
  return { name, value: scanner.word === 'false' ? '0' : '' };
}

/**
 * `-fsanitize=function` looks for a signature, and then a hash of the function's type, just before a function. Up to
 * clang 16 it looks at the function's start, for a jump over the distance to the type's description.
 */
export function markForSanitiser(reader: ModuleReader, definition: FunctionHeader, reference: Name): void {
  const { scanner, types, metadata } = reader;
  const { position } = definition;
  enterTuple(scanner, metadata.required({ reference, position }, position, ''));
  const signature = readInitialiser(reader, types.read());
  scanner.expect(Token.Comma);
  const type = readInitialiser(reader, types.read());
  const first = type.at(0);
  if (first?.kind === 'symbol') {
    const distance: DataItem = { kind: 'distance', type: 'i32', to: first, from: symbolAddress(definition.name) };
    definition.prologue = [...(definition.prologue ?? []), ...signature, distance];
  } else definition.prefix = [...(definition.prefix ?? []), ...signature, ...type];
}

/** Once an optimiser has deleted the other symbol, the node holds `null` or nothing. */
export function associate(reader: ModuleReader, definition: FunctionHeader | DataDefinition, reference: Name): void {
  const { scanner, types, symbols, metadata } = reader;
  const { position } = definition;
  enterTuple(scanner, metadata.required({ reference, position }, position, ''));
  if (scanner.at(Token.CloseBrace) || scanner.word === 'null') return;
  const other = readLinkTimeValue(reader, types.read());
  const target = other.kind === 'symbol' ? symbols.resolve(other.symbol) : undefined;
  if (target === undefined) return;
  // Only the linker knows the section of such a symbol, so the definition has to stay in any case.
  if (target.kind === 'declaration' || target.linkage === 'common') definition.retained = true;
  else definition.associated = target.name;
}

function enterTuple(scanner: Scanner, node: MetadataNode): void {
  scanner.seek(node.position);
  scanner.expect(Token.Metadata);
  scanner.expect(Token.OpenBrace);
}

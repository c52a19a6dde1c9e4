import type { Writer } from '@placement/elf';
import { keyOf } from '@placement/elf/internal';
import {
  bitsOf,
  type BlockAddress,
  bytesOf,
  type DataDefinition,
  type DataItem,
  ModuleError,
  type SsaSymbol,
  type SymbolAddress,
} from '@placement/ir';
import { isZeroItem, sizeOfItems } from '@placement/ir/internal';
import type { SymbolTable } from './symbol-table.js';

/** Writes the definition in its section. */
export function writeData(out: Writer, symbols: SymbolTable, data: DataDefinition): void {
  const label = symbols.labelOf(data.name);
  const size = sizeOfItems(data.items);
  if (isLeftToLinker(data)) {
    symbols.writeBinding(out, data);
    return out.common(label, Math.max(size, 1), data.align);
  }
  out.enter(symbols.sections.sectionOf(data));
  symbols.writeBinding(out, data.linkage === 'common' ? { ...data, linkage: 'weak' } : data);
  if (data.linkage !== 'private') {
    out.type(label, 'object');
    out.size(label, size);
  }
  out.align(data.align);
  out.label(label);
  // An empty object still has an address of its own.
  if (data.items.every(isZeroItem)) out.zeros(data.section === undefined ? Math.max(size, 1) : size);
  else writeItems(out, symbols, data, data.items);
}

/** Items that lie in the section of `owner`. */
export function writeItems(out: Writer, symbols: SymbolTable, owner: SsaSymbol, items: readonly DataItem[]): void {
  checkDistances(symbols, owner, items);
  for (let index = 0; index < items.length; index++) writeItem(out, symbols, items[index]);
}

function isLeftToLinker({
  linkage,
  items,
  threadLocal,
  section,
  group,
  retained,
  associated,
}: DataDefinition): boolean {
  const isPlaced = threadLocal || retained === true || (section ?? group ?? associated) !== undefined;
  return linkage === 'common' && !isPlaced && items.every(isZeroItem);
}

/** No relocation subtracts a symbol, so the assembler must be able to work out where a distance starts. */
function checkDistances(symbols: SymbolTable, owner: SsaSymbol, items: readonly DataItem[]): void {
  const sections = new Map<string, string | undefined>();
  const sectionNamed = (name: string): string | undefined => {
    if (!sections.has(name)) sections.set(name, sectionHolding(symbols, name));
    return sections.get(name);
  };
  for (const item of items) {
    if (item.kind !== 'distance') continue;
    const [from, to] = [item.from, item.to].map((end) => (end.kind === 'symbol' ? end.symbol : end.function));
    const start = sectionNamed(from);
    if (start !== undefined && (start === sectionNamed(owner.name) || start === sectionNamed(to))) continue;
    const reason = `a distance must start in its own section or in that of its end, but @${from} is in neither`;
    throw new ModuleError(symbols.module.source, owner.position, reason);
  }
}

function sectionHolding(symbols: SymbolTable, name: string): string | undefined {
  const symbol = symbols.resolve(name);
  if (symbol === undefined || symbol.kind === 'declaration') return undefined;
  return symbol.kind === 'data' && isLeftToLinker(symbol) ? undefined : keyOf(symbols.sections.sectionOf(symbol));
}

function writeItem(out: Writer, symbols: SymbolTable, item: DataItem): void {
  switch (item.kind) {
    case 'integer':
      return writeBits(out, BigInt.asUintN(bitsOf(item.type), item.value), bytesOf(item.type));
    case 'float':
      return writeBits(out, item.bits, bytesOf(item.type));
    case 'symbol':
      // The loader gives every object the same address for it, so that pointers to it compare equal.
      return out.address(8, symbols.labelOf(item.symbol), item.offset);
    case 'blockAddress':
      return out.address(8, symbols.baseLabelOf(item));
    case 'bytes':
      return out.characters(item.bytes);
    case 'zeros':
      return out.zeros(item.size);
    case 'distance': {
      const { type, to, from } = item;
      const offset = offsetOf(to) - offsetOf(from);
      return out.distance(type === 'i32' ? 4 : 8, symbols.baseLabelOf(to), symbols.baseLabelOf(from), offset);
    }
  }
}

function offsetOf(address: SymbolAddress | BlockAddress): number {
  return address.kind === 'symbol' ? address.offset : 0;
}

/** Any number of bytes, least significant first. */
export function writeBits(out: Writer, bits: bigint, size: number): void {
  if (size === 1 || size === 2 || size === 4 || size === 8) return out.integer(size, bits);
  out.bytes(Array.from({ length: size }, (_, index) => Number((bits >> BigInt(index * 8)) & 0xffn)));
}

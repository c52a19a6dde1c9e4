import { bitsOf, bytesOf, type DataDefinition, type DataItem, ModuleError, type SsaSymbol } from '@placement/ir';
import { isZeroItem, sizeOfItems } from '@placement/ir';
import { withOffset } from '@placement/machine-ir';
import { quoteBytes } from './quoting.js';
import type { SymbolTable } from './symbol-table.js';

const DIRECTIVES: Readonly<Record<number, string | undefined>> = { 1: '.byte', 2: '.short', 4: '.long', 8: '.quad' };

/** Prints the definition in its section. */
export function printData(symbols: SymbolTable, data: DataDefinition): string {
  const label = symbols.labelOf(data.name);
  const size = sizeOfItems(data.items);
  if (isLeftToLinker(data)) return `${symbols.bindingOf(data)}\t.comm ${label},${Math.max(size, 1)},${data.align}\n`;
  let head = symbols.sections.directiveOf(data);
  head += symbols.bindingOf(data.linkage === 'common' ? { ...data, linkage: 'weak' } : data);
  if (data.linkage !== 'private') head += `\t.type ${label},%object\n\t.size ${label},${size}\n`;
  head += `\t.balign ${data.align}\n${label}:\n`;
  if (!data.items.every(isZeroItem)) return head + printItems(symbols, data, data.items);
  // An empty object still has an address of its own.
  return `${head}\t.zero ${data.section === undefined ? Math.max(size, 1) : size}\n`;
}

/** Items that lie in the section of `owner`. */
export function printItems(symbols: SymbolTable, owner: SsaSymbol, items: readonly DataItem[]): string {
  checkDistances(symbols, owner, items);
  return items.map((item) => printItem(symbols, item)).join('');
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
  return symbol.kind === 'data' && isLeftToLinker(symbol) ? undefined : symbols.sections.directiveOf(symbol);
}

function printItem(symbols: SymbolTable, item: DataItem): string {
  switch (item.kind) {
    case 'integer':
      return printBits(BigInt.asUintN(bitsOf(item.type), item.value), bytesOf(item.type));
    case 'float':
      return printBits(item.bits, bytesOf(item.type));
    case 'symbol':
      // The loader gives every object the same address for it, so that pointers to it compare equal.
      return `\t.quad ${withOffset(symbols.labelOf(item.symbol), item.offset)}\n`;
    case 'blockAddress':
      return `\t.quad ${symbols.expressionOf(item)}\n`;
    case 'bytes':
      return `\t.ascii ${quoteBytes(item.bytes)}\n`;
    case 'zeros':
      return item.size === 0 ? '' : `\t.zero ${item.size}\n`;
    case 'distance':
      return `\t${DIRECTIVES[bytesOf(item.type)]} ${symbols.expressionOf(item.to)}-(${symbols.expressionOf(item.from)})\n`;
  }
}

/** Any number of bytes, least significant first. */
export function printBits(bits: bigint, size: number): string {
  const directive = DIRECTIVES[size];
  if (directive !== undefined) return `\t${directive} ${bits}\n`;
  const bytes = Array.from({ length: size }, (_, index) => (bits >> BigInt(index * 8)) & 0xffn);
  return `\t.byte ${bytes.join(',')}\n`;
}

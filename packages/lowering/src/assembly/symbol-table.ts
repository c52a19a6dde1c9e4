import { type BlockAddress, type Module, ModuleError, type ModuleSymbol, type SymbolAddress } from '@placement/ir';
import { isSpellable, quoteName, withOffset } from './quoting.js';

interface Entry {
  readonly symbol: ModuleSymbol;
  readonly index: number;
  readonly label: string;
}

/** How the assembly spells a module's symbols, and how code reaches them. A name that it lacks is a library's. */
export class SymbolTable {
  private readonly entries = new Map<string, Entry>();
  /** For each block whose address is taken: its label, and the label that this stands for. */
  readonly blockLabels = new Map<string, string>();

  constructor(readonly module: Module) {
    module.symbols.forEach((symbol, index) => {
      this.entries.set(symbol.name, { symbol, index, label: this.spell(symbol, index) });
    });
  }

  private spell(symbol: ModuleSymbol, index: number): string {
    const { name, linkage, position } = symbol;
    if (linkage === 'private') return /^[\w.]+$/.test(name) ? `.L.${name}` : `.Lprivate${index}`;
    // The x86 assembler stops looking for a suffix such as `@PLT` at these, even within quotes.
    const hidesSuffix =
      /[;,]/.test(name) && (symbol.preemptible || symbol.kind === 'declaration' || isThreadLocal(symbol));
    const isTheLinkers = name === '_GLOBAL_OFFSET_TABLE_' && symbol.kind !== 'declaration';
    if (isSpellable(name) && !hidesSuffix && !isTheLinkers) return quoteName(name);
    if (linkage === 'internal') return `.Lprivate${index}`;
    throw new ModuleError(this.module.source, position, `the assembler can't spell the name ${JSON.stringify(name)}`);
  }

  symbolNamed(name: string): ModuleSymbol | undefined {
    return this.entries.get(name)?.symbol;
  }

  labelOf(name: string): string {
    return this.entries.get(name)?.label ?? quoteName(name);
  }

  /** Whether code must reach it through the GOT or the PLT. A weak declaration may have the address 0. */
  isIndirect(name: string): boolean {
    const symbol = this.symbolNamed(name);
    return symbol === undefined || symbol.preemptible || (symbol.kind === 'declaration' && symbol.linkage === 'weak');
  }

  /** What each label within the function starts with. `printBody` follows it with digits alone. */
  labelPrefixOf(name: string): string {
    return `.L${this.entries.get(name)?.index}_`;
  }

  /** The address as an expression for the assembler. */
  expressionOf(address: SymbolAddress | BlockAddress): string {
    if (address.kind === 'symbol') return withOffset(this.labelOf(address.symbol), address.offset);
    const label = this.blockLabelOf(address.function, address.block);
    // Nothing jumps to a block that is never placed, so any address in the function will do.
    if (!this.blockLabels.has(label)) this.blockLabels.set(label, `${this.labelPrefixOf(address.function)}start`);
    return label;
  }

  /** Says where an `indirectJump` to the named block lands. */
  placeBlock(functionName: string, block: string, label: string): void {
    this.blockLabels.set(this.blockLabelOf(functionName, block), label);
  }

  private blockLabelOf(functionName: string, block: string): string {
    const spelling = block.replace(/\W/g, (character) => `.${character.charCodeAt(0).toString(16)}.`);
    return `${this.labelPrefixOf(functionName)}at_${spelling}`;
  }

  /** The directives that give a symbol its linkage and visibility. */
  bindingOf({ name, kind, linkage, visibility }: ModuleSymbol): string {
    if (linkage === 'private' || linkage === 'internal') return '';
    const label = this.labelOf(name);
    const scope = visibility === 'default' ? '' : `\t.${visibility} ${label}\n`;
    if (linkage === 'weak') return `\t.weak ${label}\n${scope}`;
    return kind === 'declaration' ? scope : `\t.globl ${label}\n${scope}`;
  }
}

function isThreadLocal(symbol: ModuleSymbol): boolean {
  return symbol.kind === 'data' && symbol.threadLocal;
}

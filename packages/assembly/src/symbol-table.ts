import type { Writer } from '@placement/elf';
import { quoteName } from '@placement/elf/internal';
import { ModuleError } from '@placement/ir';
import type { Alias, BlockAddress, DataDefinition, SsaSymbol, SymbolAddress } from '@placement/ir';
import { withOffset } from '@placement/machine-ir';
import { noAdditions } from './additions.js';
import { type Outline, Sections } from './sections.js';

const ADOPTED = -1;
// A dot starts labels and sections, and `%` registers. In an operand, not even quotes can hold the other characters.
// OpenMP's locks are shared between objects under names with a dot, which no label or section has.
const UNSPELLABLE = /^$|^%|^\.(?!gomp_)|[\p{Cc}@"\\]/u;

interface Entry {
  readonly symbol: SsaSymbol;
  readonly index: number;
  readonly label: string;
  /** The name of this object's own definition: as a rule its label. */
  localLabel: string;
}

/** How the assembly spells a module's symbols, and how code reaches them. A name that it lacks is a library's. */
export class SymbolTable {
  private readonly entries = new Map<string, Entry>();
  /** @internal */
  protected additions = noAdditions();
  /** @internal */
  readonly sections: Sections;

  constructor(readonly module: Outline) {
    this.sections = new Sections(module, (name) => this.anchorOf(name));
    module.symbols.forEach((symbol, index) => {
      const label = this.spell(symbol, index);
      this.entries.set(symbol.name, { symbol, index, label, localLabel: label });
    });
    if (module.shared !== true) return;
    for (const entry of this.entries.values()) {
      const { symbol, index } = entry;
      if (this.looksPreemptible(symbol) && this.isSoleDefinition(symbol)) entry.localLabel = `.L${index}_local`;
    }
  }

  /** In a shared object, the linker takes each exported symbol for preemptible, and allows no direct reference to it. */
  private looksPreemptible({ linkage, visibility, preemptible }: SsaSymbol): boolean {
    const isExported = visibility === 'default' && linkage !== 'internal' && linkage !== 'private';
    return this.module.shared === true && isExported && !preemptible;
  }

  /** Whether the linker is sure to take this object's definition, at an address that it can know. */
  private isSoleDefinition({ name, linkage }: SsaSymbol): boolean {
    const target = this.resolve(name);
    if (linkage !== 'external' || target === undefined || target.kind === 'declaration') return false;
    return !isThreadLocal(target) && target.group?.comdat !== true;
  }

  private spell(symbol: SsaSymbol, index: number): string {
    const { name, linkage, position } = symbol;
    if (linkage === 'private') return /^[\w.]+$/.test(name) ? `.L.${name}` : `.Lprivate${index}`;
    // The x86 assembler stops looking for a suffix such as `@PLT` at these, even within quotes.
    const hidesSuffix =
      /[;,]/.test(name) && (symbol.preemptible || symbol.kind === 'declaration' || isThreadLocal(symbol));
    const isTheLinkers = name === '_GLOBAL_OFFSET_TABLE_' && symbol.kind !== 'declaration';
    if (!UNSPELLABLE.test(name) && !hidesSuffix && !isTheLinkers) return quoteName(name);
    if (linkage === 'internal') return `.Lprivate${index}`;
    throw new ModuleError(this.module.source, position, `the assembler can't spell the name ${JSON.stringify(name)}`);
  }

  /** The label by which another section may be tied to the symbol's. */
  private anchorOf(name: string): string {
    return this.labelOf(this.resolve(name)?.name ?? name);
  }

  /** Makes known a function's private data, which goes out with that function. */
  adopt(symbol: DataDefinition): void {
    const taken = this.entries.get(symbol.name);
    if (taken !== undefined && taken.index !== ADOPTED) {
      throw new ModuleError(this.module.source, taken.symbol.position, `the checks need the name @${symbol.name}`);
    }
    const label = this.spell(symbol, ADOPTED);
    this.entries.set(symbol.name, { symbol, index: ADOPTED, label, localLabel: label });
  }

  symbolNamed(name: string): SsaSymbol | undefined {
    return this.entries.get(name)?.symbol;
  }

  /** The symbol, or what it stands for if it is an alias. */
  resolve(name: string): Exclude<SsaSymbol, Alias> | undefined {
    let symbol = this.symbolNamed(name);
    while (symbol?.kind === 'alias') symbol = this.symbolNamed(symbol.target.symbol);
    return symbol;
  }

  labelOf(name: string): string {
    return this.entries.get(name)?.label ?? quoteName(name);
  }

  /** For a call or a distance, which a shared object may bind to its own definition. */
  localLabelOf(name: string): string {
    return this.entries.get(name)?.localLabel ?? quoteName(name);
  }

  /**
   * Whether its address must be read from the GOT. A weak declaration may have the address 0. An executable may copy
   * the data that a shared object exports, and may give a function the address of its own PLT entry.
   */
  isIndirect(name: string): boolean {
    const symbol = this.symbolNamed(name);
    if (symbol === undefined || symbol.preemptible) return true;
    if (symbol.kind === 'declaration' && symbol.linkage === 'weak') return true;
    return this.looksPreemptible(symbol);
  }

  /** Whether the loader finds what a call of it runs. */
  isBoundByLoader(name: string): boolean {
    return this.isIndirect(name) && this.localLabelOf(name) === this.labelOf(name);
  }

  /** Whether a call must read its address from the GOT, and not leave that to the PLT. */
  isCalledThroughTable(name: string): boolean {
    const isEager = this.module.noPlt === true || this.symbolNamed(name)?.eager === true;
    return isEager && this.isBoundByLoader(name);
  }

  threadModelOf(name: string): 'general' | 'localDynamic' | 'initialExec' | 'localExec' {
    const symbol = this.resolve(name);
    if (symbol === undefined || symbol.kind === 'function') return 'general';
    if (symbol.localExec) return 'localExec';
    return symbol.initialExec ? 'initialExec' : symbol.localDynamic ? 'localDynamic' : 'general';
  }

  /** What each label within the function starts with. A block's label follows it with digits alone. */
  labelPrefixOf(name: string): string {
    return `.L${this.entries.get(name)?.index}_`;
  }

  /** Digits that no other function gets, and this one for no other `count`. */
  uniqueNumberOf(name: string, count: number): string {
    const { length } = this.module.symbols;
    return String(count * length + (this.entries.get(name)?.index ?? 0));
  }

  /** The address as an expression for the assembler. */
  expressionOf(address: SymbolAddress | BlockAddress): string {
    return withOffset(this.baseLabelOf(address), address.kind === 'symbol' ? address.offset : 0);
  }

  /** The address, less any offset. */
  baseLabelOf(address: SymbolAddress | BlockAddress): string {
    if (address.kind === 'symbol') return this.localLabelOf(address.symbol);
    const label = this.blockLabelOf(address.function, address.block);
    // Nothing jumps to a block that is never placed, so any address in the function will do.
    this.additions.wantedBlocks.set(label, `${this.labelPrefixOf(address.function)}start`);
    return label;
  }

  /** Says where an `indirectJump` to the named block lands. */
  placeBlock(functionName: string, block: string, label: string): void {
    this.additions.placedBlocks.set(this.blockLabelOf(functionName, block), label);
  }

  private blockLabelOf(functionName: string, block: string): string {
    const spelling = block.replace(/\W/g, (character) => `.${character.charCodeAt(0).toString(16)}.`);
    return `${this.labelPrefixOf(functionName)}at_${spelling}`;
  }

  /** Gives a symbol its linkage and visibility. */
  writeBinding(out: Writer, { name, kind, linkage, visibility }: SsaSymbol): void {
    if (linkage === 'private' || linkage === 'internal') return;
    const label = this.labelOf(name);
    if (linkage === 'weak') out.bind(label, 'weak');
    else if (kind !== 'declaration') out.bind(label, 'global');
    if (visibility !== 'default') out.restrict(label, visibility);
    const local = this.localLabelOf(name);
    if (local !== label) out.alias(local, label);
  }
}

function isThreadLocal(symbol: SsaSymbol): boolean {
  return symbol.kind === 'data' && symbol.threadLocal;
}

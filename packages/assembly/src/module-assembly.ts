import { createDwarfUnit, type DwarfUnit, type GlobalSymbol, type UnitOptions } from '@placement/dwarf';
import { type Alias, callTargetOf, describeCalls, type FunctionHeader, type Hook, type Module } from '@placement/ir';
import { alignUp, withOffset } from '@placement/machine-ir';
import { printBits, printData, printItems, sizeOfItems } from './data.js';
import { quoteText } from './quoting.js';
import { CONSTANTS, enterSection, RELOCATED_CONSTANTS } from './sections.js';
import { SymbolTable } from './symbol-table.js';

const DEFAULT_PRIORITY = 65535;

/** The GNU assembly for ELF that surrounds the instructions, which is the same on each target. */
export class ModuleAssembly extends SymbolTable {
  private readonly pool = new Map<string, { readonly bits: bigint; readonly size: number }>();

  readonly dwarf: DwarfUnit | undefined;

  /** `threadOffsetSuffix` makes a thread-local symbol's offset, where the target's assembler has a way to. */
  constructor(
    module: Module,
    debugInfo = false,
    private readonly threadOffsetSuffix?: string,
    dwarfOptions?: UnitOptions,
  ) {
    super(module);
    const info = module.debug;
    if (!debugInfo || info === undefined) return;
    const targets = module.symbols.flatMap((symbol) =>
      symbol.kind === 'function' && symbol.debug ? [callTargetOf(info, symbol, symbol.debug)] : [],
    );
    this.dwarf = createDwarfUnit(describeCalls(info, targets), dwarfOptions);
  }

  /** The label of a read-only constant of 4, 8 or 16 bytes, aligned to its size. */
  poolLabelOf(bits: bigint, size: 4 | 8 | 16): string {
    const unsigned = BigInt.asUintN(size * 8, bits);
    const label = `.Lpool${size}_${unsigned.toString(16)}`;
    this.pool.set(label, { bits: unsigned, size });
    return label;
  }

  /** Puts a function's lines between its opening and closing directives, those for call frames among them. */
  wrapFunction(definition: FunctionHeader, lines: readonly string[]): string {
    const { name, prefix, prologue } = definition;
    const label = this.labelOf(name);
    const align = Math.max(definition.align ?? 1, 16);
    let head = `${this.sections.directiveOf(definition)}${this.bindingOf(definition)}\t.type ${label},%function\n`;
    head += `\t.balign ${align}\n`;
    if (prefix !== undefined) {
      const size = sizeOfItems(prefix);
      head += printItems(this, definition, [{ kind: 'zeros', size: alignUp(size, align) - size }, ...prefix]);
    }
    return (
      `${head}${label}:\n${this.labelPrefixOf(name)}start:\n\t.cfi_startproc\n` +
      `${prologue === undefined ? '' : printItems(this, definition, prologue)}${lines.join('\n')}\n` +
      `\t.cfi_endproc\n\t.size ${label},.-${label}\n`
    );
  }

  /** Enters the section for a function's jump tables, which the linker must drop if it drops the function. */
  enterTableSection({ group, section }: FunctionHeader, holdsAddresses: boolean): string {
    const usual = holdsAddresses ? RELOCATED_CONSTANTS : CONSTANTS;
    if (section === undefined) return enterSection(usual, group);
    return enterSection({ ...usual, name: quoteText(`${usual.name}.tables.${section}`) }, group);
  }

  /** All of the module that isn't a function. */
  finish(): string {
    const { symbols, constructors, destructors } = this.module;
    const parts = [printData(this), this.printPool()];
    for (const symbol of symbols) {
      if (symbol.kind === 'alias') parts.push(this.printAlias(symbol));
      else if (symbol.kind === 'declaration') parts.push(this.bindingOf(symbol));
    }
    parts.push(this.printHooks('init_array', constructors), this.printHooks('fini_array', destructors));
    for (const label of [...this.blockLabels.keys()].sort())
      parts.push(`\t.set ${label},${this.blockLabels.get(label)}\n`);
    parts.push(this.dwarf?.sections((name) => this.dataNamed(name)) ?? '');
    parts.push('\t.section .note.GNU-stack,"",%progbits\n');
    return parts.join('');
  }

  private dataNamed(name: string): GlobalSymbol | undefined {
    const symbol = this.symbolNamed(name);
    if (symbol?.kind !== 'data') return undefined;
    const label = this.labelOf(name);
    if (!symbol.threadLocal) return { label };
    return this.threadOffsetSuffix === undefined ? undefined : { label, threadOffset: label + this.threadOffsetSuffix };
  }

  /** Sorted, so that the order in which functions were compiled doesn't show. */
  private printPool(): string {
    const entries = [...this.pool].sort(([a], [b]) => (a < b ? -1 : 1));
    const printed = entries.map(
      ([label, { bits, size }]) =>
        `\t.section .rodata.cst${size},"aM",%progbits,${size}\n\t.balign ${size}\n${label}:\n${printBits(bits, size)}`,
    );
    return printed.join('');
  }

  private printAlias(alias: Alias): string {
    const target = withOffset(this.labelOf(alias.target.symbol), alias.target.offset);
    return `${this.bindingOf(alias)}\t.set ${this.labelOf(alias.name)},${target}\n`;
  }

  private printHooks(type: string, hooks: readonly Hook[]): string {
    const printed = hooks.map((hook) => {
      const suffix = hook.priority === DEFAULT_PRIORITY ? '' : `.${String(hook.priority).padStart(5, '0')}`;
      const section = enterSection({ name: `.${type}${suffix}`, flags: 'aw', type }, hook.group);
      return `${section}\t.balign 8\n\t.quad ${this.localLabelOf(hook.function)}\n`;
    });
    return printed.join('');
  }
}

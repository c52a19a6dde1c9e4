import { createDwarfUnit, type DwarfUnit, type GlobalSymbol, type UnitOptions } from '@placement/dwarf';
import { type Alias, callTargetOf, type DataDefinition, type FunctionHeader, type Hook } from '@placement/ir';
import { DEFAULT_PRIORITY, sizeOfItems, type SsaFunction } from '@placement/ir';
import { alignUp, withOffset } from '@placement/machine-ir';
import { type Additions, merged, noAdditions } from './additions.js';
import { printBits, printData, printItems } from './data.js';
import { type ObjectProperty, printPropertyNote } from './property-note.js';
import { quoteName, quoteText } from './quoting.js';
import {
  CONSTANTS,
  enterSection,
  EXCEPTION_TABLES,
  type Outline,
  PERSONALITIES,
  RELOCATED_CONSTANTS,
  type Section,
} from './sections.js';
import { SymbolTable } from './symbol-table.js';

/** The GNU assembly for ELF that surrounds the instructions, which is the same on each target. */
export class ModuleAssembly extends SymbolTable {
  /** The functions that it is given wait among the additions until `finish`. */
  readonly dwarf: DwarfUnit | undefined;
  /** Whether the module's own assembly may give a word of an inline statement any meaning. */
  readonly definesMacros: boolean;
  private readonly unit: DwarfUnit | undefined;

  /** `threadOffsetSuffix` makes a thread-local symbol's offset, where the target's assembler has a way to. */
  constructor(
    module: Outline,
    debugInfo = false,
    private readonly threadOffsetSuffix?: string,
    dwarfOptions?: UnitOptions,
  ) {
    super(module);
    this.definesMacros = module.assembly?.some((text) => /\.(?:macro|include)\b/i.test(text)) ?? false;
    if (!debugInfo || module.debug === undefined) return;
    this.unit = createDwarfUnit(module.debug, dwarfOptions);
    this.dwarf = { ...this.unit, addFunction: (code) => void this.additions.described.push(code) };
  }

  /** What stands before the functions. The module's own assembly comes first, since it may define macros for theirs. */
  preamble(): string {
    const own = this.module.assembly?.map((text) => `\t.text\n${text}\n`).join('') ?? '';
    return own + (this.dwarf?.fileDirectives() ?? '');
  }

  /** Notes how a debugger would call the function, which only shows before lowering. */
  noteEntry(ssa: SsaFunction): void {
    const info = this.module.debug;
    if (this.unit && info && ssa.debug) this.additions.callTargets.push(callTargetOf(info, ssa, ssa.debug));
  }

  /** The label of a read-only constant of 4, 8 or 16 bytes, aligned to its size. */
  poolLabelOf(bits: bigint, size: 4 | 8 | 16): string {
    const unsigned = BigInt.asUintN(size * 8, bits);
    const label = `.Lpool${size}_${unsigned.toString(16)}`;
    const section = `\t.section .rodata.cst${size},"aM",%progbits,${size}\n`;
    this.additions.pool.set(label, `${section}\t.balign ${size}\n${label}:\n${printBits(unsigned, size)}`);
    return label;
  }

  /** The label of a word that holds the routine's address. All objects share that of a routine that they can all name. */
  personalityPointerOf(name: string): string {
    const linkage = this.symbolNamed(name)?.linkage;
    const isOwn = linkage === 'internal' || linkage === 'private';
    const label = isOwn ? `${this.labelPrefixOf(name)}pointer` : quoteName(`DW.ref.${name}`);
    let text = enterSection(PERSONALITIES, isOwn ? undefined : { name: `DW.ref.${name}`, comdat: true });
    if (!isOwn) text += `\t.weak ${label}\n\t.hidden ${label}\n\t.type ${label},%object\n\t.size ${label},8\n`;
    this.additions.pool.set(label, `${text}\t.balign 8\n${label}:\n\t.quad ${this.labelOf(name)}\n`);
    return label;
  }

  /** The directives before a function's lines, those for call frames among them. */
  openFunction(definition: FunctionHeader): string {
    const { name, prefix, prologue } = definition;
    const label = this.labelOf(name);
    const align = Math.max(definition.align ?? 1, 16);
    let head = `${this.sections.directiveOf(definition)}${this.bindingOf(definition)}\t.type ${label},%function\n`;
    head += `\t.balign ${align}\n`;
    if (prefix !== undefined) {
      const size = sizeOfItems(prefix);
      head += printItems(this, definition, [{ kind: 'zeros', size: alignUp(size, align) - size }, ...prefix]);
    }
    head += `${label}:\n${this.labelPrefixOf(name)}start:\n\t.cfi_startproc\n`;
    return prologue === undefined ? head : head + printItems(this, definition, prologue);
  }

  closeFunction({ name }: FunctionHeader): string {
    return `\t.cfi_endproc\n\t.size ${this.labelOf(name)},.-${this.labelOf(name)}\n`;
  }

  printData(data: DataDefinition): string {
    return printData(this, data);
  }

  /** Enters the section for a function's jump tables, which the linker must drop if it drops the function. */
  enterTableSection(header: FunctionHeader, holdsAddresses: boolean): string {
    return enterSectionBeside(header, holdsAddresses ? RELOCATED_CONSTANTS : CONSTANTS);
  }

  enterExceptionSection(header: FunctionHeader): string {
    return enterSectionBeside(header, EXCEPTION_TABLES);
  }

  takeAdditions(): Additions {
    const { additions } = this;
    this.additions = noAdditions();
    return additions;
  }

  /** All of the module that isn't a function. It is given what `takeAdditions` has handed over, here or elsewhere. */
  finish(taken: readonly Additions[] = [], properties: readonly ObjectProperty[] = []): string {
    const { symbols, constructors, destructors } = this.module;
    const parts = symbols.map((symbol) => (symbol.kind === 'data' ? printData(this, symbol) : ''));
    const all = [...taken, this.additions];
    for (const [, constant] of merged(all.map(({ pool }) => pool))) parts.push(constant);
    for (const symbol of symbols) {
      if (symbol.kind === 'alias') parts.push(this.printAlias(symbol));
      else if (symbol.kind === 'declaration') parts.push(this.bindingOf(symbol));
    }
    parts.push(this.printHooks('init_array', constructors), this.printHooks('fini_array', destructors));
    const blocks = merged([...all.map((each) => each.wantedBlocks), ...all.map((each) => each.placedBlocks)]);
    for (const [label, place] of blocks) parts.push(`\t.set ${label},${place}\n`);
    if (this.unit !== undefined) parts.push(this.printDwarf(this.unit, all));
    parts.push(printPropertyNote(properties), '\t.section .note.GNU-stack,"",%progbits\n');
    return parts.join('');
  }

  private printDwarf(unit: DwarfUnit, all: readonly Additions[]): string {
    for (const { callTargets, described } of all) {
      for (const target of callTargets.splice(0)) unit.addCallTarget(target);
      for (const code of described.splice(0)) unit.addFunction(code);
    }
    return unit.sections((name) => this.dataNamed(name));
  }

  private dataNamed(name: string): GlobalSymbol | undefined {
    const symbol = this.symbolNamed(name);
    if (symbol?.kind !== 'data') return undefined;
    const label = this.labelOf(name);
    if (!symbol.threadLocal) return { label };
    return this.threadOffsetSuffix === undefined ? undefined : { label, threadOffset: label + this.threadOffsetSuffix };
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

function enterSectionBeside({ group, section }: FunctionHeader, usual: Section): string {
  if (section === undefined) return enterSection(usual, group);
  return enterSection({ ...usual, name: quoteText(`${usual.name}.tables.${section}`) }, group);
}

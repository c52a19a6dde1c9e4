import { createDwarfUnit, type DwarfUnit, type GlobalSymbol, type UnitOptions } from '@placement/dwarf';
import { ObjectWriter, type Section, SectionFlag, SectionType, TextWriter } from '@placement/elf';
import { quoteName } from '@placement/elf/internal';
import { callTargetOf, type DataDefinition, type Hook, type SsaFunction } from '@placement/ir';
import { DEFAULT_PRIORITY } from '@placement/ir/internal';
import { type Additions, merged, noAdditions } from './additions.js';
import { writeBits, writeData } from './data.js';
import { type ObjectProperty, writePropertyNote } from './property-note.js';
import { CONSTRUCTORS, DESTRUCTORS, type Outline, PERSONALITIES, variantOf } from './sections.js';
import { SymbolTable } from './symbol-table.js';

/** Whether a module gets debug information, and what that must know of the target. */
export interface AssemblyOptions extends UnitOptions {
  readonly debugInfo?: boolean;
  /** Makes a thread-local symbol's offset, where the target's assembler has a way to. */
  readonly threadOffsetSuffix?: string;
}

/** All that surrounds the instructions, which is the same on each target, in text and in an object. */
export class ModuleAssembly extends SymbolTable {
  /** The functions that it is given wait among the additions until `finish`. */
  readonly dwarf: DwarfUnit | undefined;
  /** Whether the module's own assembly may give a word of an inline statement any meaning. */
  readonly definesMacros: boolean;
  private readonly unit: DwarfUnit | undefined;

  constructor(
    module: Outline,
    readonly out: TextWriter | ObjectWriter = new TextWriter(),
    private readonly options: AssemblyOptions = {},
  ) {
    super(module);
    this.definesMacros = module.assembly?.some((text) => /\.(?:macro|include)\b/i.test(text)) ?? false;
    if (!options.debugInfo || module.debug === undefined) return;
    this.unit = createDwarfUnit(module.debug, { fixedDistances: options.fixedDistances });
    this.dwarf = { ...this.unit, addFunction: (code) => void this.additions.described.push(code) };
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
    this.additions.pool.set(label, { bits: unsigned, size });
    return label;
  }

  /** The label of a word that holds the routine's address. All objects share that of a routine that they can all name. */
  personalityPointerOf(name: string): string {
    const label = this.isOwn(name) ? `${this.labelPrefixOf(name)}pointer` : quoteName(`DW.ref.${name}`);
    this.additions.pool.set(label, { personality: name });
    return label;
  }

  writeData(data: DataDefinition): void {
    writeData(this.out, this, data);
  }

  takeAdditions(): Additions {
    const { additions } = this;
    this.additions = noAdditions();
    return additions;
  }

  /** Writes all that isn't a function. It is given what `takeAdditions` has handed over, here or elsewhere. */
  finish(taken: readonly Additions[] = [], properties: readonly ObjectProperty[] = []): void {
    const { out, module } = this;
    for (const symbol of module.symbols) if (symbol.kind === 'data') this.writeData(symbol);
    const all = [...taken, this.additions];
    for (const [label, pooled] of merged(all.map(({ pool }) => pool))) {
      if ('personality' in pooled) this.writePersonalityPointer(label, pooled.personality);
      else this.writeConstant(label, pooled.bits, pooled.size);
    }
    for (const symbol of module.symbols) {
      if (symbol.kind === 'alias' || symbol.kind === 'declaration') this.writeBinding(out, symbol);
      if (symbol.kind === 'alias')
        out.alias(this.labelOf(symbol.name), this.labelOf(symbol.target.symbol), symbol.target.offset);
    }
    for (const hook of module.constructors) this.writeHook(CONSTRUCTORS, hook);
    for (const hook of module.destructors) this.writeHook(DESTRUCTORS, hook);
    const blocks = merged([...all.map((each) => each.wantedBlocks), ...all.map((each) => each.placedBlocks)]);
    for (const [label, place] of blocks) out.alias(label, place);
    if (this.unit !== undefined) this.writeDwarf(this.unit, all);
    writePropertyNote(out, properties);
    out.enter({ name: '.note.GNU-stack', type: SectionType.Bits, flags: SectionFlag.None });
  }

  private isOwn(name: string): boolean {
    const linkage = this.symbolNamed(name)?.linkage;
    return linkage === 'internal' || linkage === 'private';
  }

  private writeConstant(label: string, bits: bigint, size: number): void {
    const { out } = this;
    const flags = SectionFlag.Loaded | SectionFlag.Mergeable;
    out.enter({ name: `.rodata.cst${size}`, type: SectionType.Bits, flags, entrySize: size });
    out.align(size);
    out.label(label);
    writeBits(out, bits, size);
  }

  private writePersonalityPointer(label: string, name: string): void {
    const { out } = this;
    if (this.isOwn(name)) {
      out.enter(PERSONALITIES);
    } else {
      out.enter(variantOf(PERSONALITIES, { name: `DW.ref.${name}`, comdat: true }));
      out.bind(label, 'weak');
      out.restrict(label, 'hidden');
      out.type(label, 'object');
      out.size(label, 8);
    }
    out.align(8);
    out.label(label);
    out.address(8, this.labelOf(name));
  }

  private writeHook(usual: Section, hook: Hook): void {
    const suffix = hook.priority === DEFAULT_PRIORITY ? '' : `.${String(hook.priority).padStart(5, '0')}`;
    this.out.enter(variantOf({ ...usual, name: usual.name + suffix }, hook.group));
    this.out.align(8);
    this.out.address(8, this.localLabelOf(hook.function));
  }

  private writeDwarf(unit: DwarfUnit, all: readonly Additions[]): void {
    for (const { callTargets, described } of all) {
      for (const target of callTargets.splice(0)) unit.addCallTarget(target);
      for (const code of described.splice(0)) unit.addFunction(code);
    }
    if (this.out instanceof ObjectWriter) this.out.layOut();
    unit.writeSections(this.out, (name) => this.dataNamed(name));
  }

  private dataNamed(name: string): GlobalSymbol | undefined {
    const symbol = this.symbolNamed(name);
    if (symbol?.kind !== 'data') return undefined;
    const label = this.labelOf(name);
    if (!symbol.threadLocal) return { label };
    const suffix = this.options.threadOffsetSuffix;
    return suffix === undefined ? undefined : { label, threadOffset: label + suffix };
  }
}

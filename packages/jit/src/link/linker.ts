/** Joins objects into one image, for an address that is chosen once its size is known. It touches no memory itself. */
import { type ObjectSection, type ObjectSymbol, SectionType } from '@placement/elf';
import { faultAt, type Unit } from '../unit.js';
import { AARCH64 } from './aarch64.js';
import type { Architecture, Rule } from './architecture.js';
import { findDefinitions } from './definitions.js';
import { Area, isLoaded, Layout } from './layout.js';
import { X86_64 } from './x86_64.js';

/** By ELF's number of the machine. */
const ARCHITECTURES: Partial<Record<number, Architecture>> = { 62: X86_64, 183: AARCH64 };
const ENTRY_BYTES = 8;
const SECTION_BOUND = /^__(start|stop)_(\w+)$/;

/** Gives the address of what no unit defines. */
export type Outside = (name: string) => bigint | undefined;

export class Linker {
  readonly definitions: ReadonlyMap<string, ObjectSymbol>;
  readonly layout: Layout;
  private readonly architecture: Architecture;
  /** The numbers of the table's entries, and of the stubs. */
  private readonly entries = new Map<ObjectSymbol, number>();
  private readonly stubs = new Map<ObjectSymbol, number>();

  constructor(
    readonly units: readonly Unit[],
    pageSize: number,
  ) {
    const { machine } = units[0].object;
    const architecture = ARCHITECTURES[machine];
    if (architecture === undefined) throw new RangeError(`objects of ELF's machine ${machine} can't be loaded`);
    this.architecture = architecture;
    this.definitions = findDefinitions(units);
    for (const unit of units)
      for (const section of unit.object.sections) if (isLoaded(section)) this.survey(unit, section);
    const [stubBytes, entryBytes] = [this.stubs.size * architecture.stub.bytes.length, this.entries.size * ENTRY_BYTES];
    this.layout = new Layout(units, this.definitions.values(), { pageSize, stubBytes, entryBytes });
  }

  /** Where a symbol lies in the image, if a unit defines it. */
  offsetOf(given: ObjectSymbol): number | undefined {
    const symbol = given.binding === 'local' ? given : this.definitions.get(given.name);
    if (symbol?.section === undefined) return this.boundNamed(given.name);
    if (symbol.section === 'common') return this.layout.offsets.get(symbol);
    const start = this.layout.offsets.get(symbol.section);
    return start === undefined ? undefined : start + symbol.value;
  }

  /** The image's bytes, up to its zeros. */
  link(base: bigint, outside: Outside): Uint8Array {
    const { layout, entries, stubs, architecture } = this;
    const bytes = new Uint8Array(layout.ends[Area.Data]);
    const image = new DataView(bytes.buffer);
    const entryOf = (symbol: ObjectSymbol) => layout.entries + (entries.get(symbol) ?? 0) * ENTRY_BYTES;
    for (const unit of this.units) {
      const addressOf = (symbol: ObjectSymbol) => this.addressOf(unit, symbol, base, outside);
      const fill = (rule: Rule, at: number, address: bigint, { name }: ObjectSymbol) => {
        if (rule.fill(image, at, address, base + BigInt(at))) return;
        throw faultAt(
          unit,
          name,
          `${name ? `\`${name}\`` : 'a local symbol'} lies out of the reach of what refers to it`,
        );
      };
      for (const section of unit.object.sections) {
        const start = layout.offsets.get(section);
        if (start === undefined || section.type === SectionType.Zeros) continue;
        bytes.set(section.bytes, start);
        for (const { offset, type, symbol, addend } of section.relocations) {
          const rule = this.ruleOf(unit, type, symbol);
          let address = addressOf(symbol);
          const stub = rule.aim === 'callee' ? stubs.get(symbol) : undefined;
          if (rule.aim === 'entry' || stub !== undefined) {
            image.setBigUint64(entryOf(symbol), address, true);
            address = base + BigInt(entryOf(symbol));
          }
          if (stub !== undefined) {
            const at = layout.stubs + stub * architecture.stub.bytes.length;
            bytes.set(architecture.stub.bytes, at);
            for (const field of architecture.stub.fields)
              fill(this.ruleOf(unit, field.type, symbol), at + field.offset, address + BigInt(field.addend), symbol);
            address = base + BigInt(at);
          }
          fill(rule, start + offset, address + BigInt(addend), symbol);
        }
      }
    }
    return bytes;
  }

  private survey(unit: Unit, { relocations }: ObjectSection): void {
    const { entries, stubs } = this;
    for (const { type, symbol } of relocations) {
      const { aim } = this.ruleOf(unit, type, symbol);
      const needsStub = aim === 'callee' && symbol.section === undefined && !this.definitions.has(symbol.name);
      if (needsStub && !stubs.has(symbol)) stubs.set(symbol, stubs.size);
      if ((needsStub || aim === 'entry') && !entries.has(symbol)) entries.set(symbol, entries.size);
    }
  }

  private ruleOf(unit: Unit, type: number, { name }: ObjectSymbol): Rule {
    const rule = this.architecture.rules[type];
    if (rule === undefined) throw faultAt(unit, name, `the JIT does not support relocation ${type}, of \`${name}\``);
    return rule;
  }

  private addressOf(unit: Unit, symbol: ObjectSymbol, base: bigint, outside: Outside): bigint {
    const offset = this.offsetOf(symbol);
    if (offset !== undefined) return base + BigInt(offset);
    const { name, binding } = symbol;
    // libc files a program's exit handlers under this address.
    const address = name === '__dso_handle' ? base : outside(name);
    if (address !== undefined || binding === 'weak') return address ?? 0n;
    throw faultAt(unit, name, `\`${name}\` is defined nowhere; define it, import it, or name the library that has it`);
  }

  private boundNamed(name: string): number | undefined {
    const [, side, sectionName] = SECTION_BOUND.exec(name) ?? [];
    if (side === undefined) return undefined;
    const bounds = [...this.layout.offsets].flatMap(([placed, offset]) =>
      'flags' in placed && placed.name === sectionName ? [offset, offset + placed.size] : [],
    );
    return bounds.at(side === 'start' ? 0 : -1);
  }
}

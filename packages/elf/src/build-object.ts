/** Makes the object of a recording that is laid out: the sections' bytes, then the tables, relocations and symbols. */
import { setInteger } from './bytes.js';
import { EH_FRAME, writeCallFrames } from './call-frames.js';
import { type ObjectFormat, Reference } from './format.js';
import type { Layout } from './layout.js';
import { DEBUG_LINE, type SourceFiles, writeLineProgram } from './line-program.js';
import { type ElfObject, ObjectError, type ObjectSection, type Relocation } from './object.js';
import { type Fixup, type Label, NOWHERE, type ObjectPart, type Span, SpanKind } from './recording.js';
import { keyOf, type Section, SectionFlag, SectionType } from './section.js';
import { isLocal, Symbols } from './symbols.js';
import type { Table } from './table.js';

/** The longest that a typed array can be. */
const LARGEST_SECTION = 2 ** 32;
/** Below this a loop copies quicker than `set`. */
const SHORT_RUN = 48;

type Draft = { -readonly [Key in keyof ObjectSection]: ObjectSection[Key] } & { readonly relocations: Relocation[] };

export function buildObject(
  whole: ObjectPart,
  layout: Layout,
  format: ObjectFormat,
  files: SourceFiles | undefined,
): ElfObject {
  const { recording } = whole;
  const builder = new ObjectBuilder(whole, layout, format);
  builder.fillSections();
  for (const fixup of recording.fixups) builder.apply(fixup);
  if (recording.frames.length > 0) builder.addTable(EH_FRAME, 8, writeCallFrames(recording, layout, format));
  if (files !== undefined) builder.addTable(DEBUG_LINE, 1, writeLineProgram(recording, layout, format, files));
  builder.addMappingSymbols();
  return { machine: format.machine, sections: builder.sections, symbols: builder.symbols.all };
}

class ObjectBuilder {
  readonly sections: Draft[];
  readonly symbols: Symbols;

  constructor(
    private readonly whole: ObjectPart,
    private readonly layout: Layout,
    private readonly format: ObjectFormat,
  ) {
    const { sections, named } = whole.recording;
    this.sections = sections.map((section, index) =>
      draftOf(section, layout.sectionAligns[index], layout.sectionSizes[index]),
    );
    sections.forEach(({ anchor }, index) => {
      const label = anchor === undefined ? undefined : named.get(anchor);
      if (label !== undefined && label.span !== NOWHERE)
        this.sections[index].linkedTo = this.sections[layout.sectionOf(label)];
    });
    this.symbols = new Symbols(this.sections, layout, named.values());
  }

  fillSections(): void {
    const { stream } = this.whole;
    const { spans } = this.whole.recording;
    const { sections, ends } = this.layout;
    for (let index = 0; index < spans.length; index++) {
      const span = spans[index];
      const { type, bytes } = this.sections[sections[index]];
      if (type === SectionType.Zeros) continue;
      if (span.kind !== SpanKind.Enter) this.fill(index, span);
      const { position } = span;
      const end = ends[index];
      const length = (index + 1 < spans.length ? spans[index + 1].position : stream.length) - position;
      if (length > SHORT_RUN) bytes.set(stream.subarray(position, position + length), end);
      else for (let at = 0; at < length; at++) bytes[end + at] = stream[position + at];
    }
  }

  apply(fixup: Fixup): void {
    const { layout } = this;
    const { label, from, addend, size } = fixup;
    const section = layout.sectionOf(fixup);
    const at = layout.addressOf(fixup);
    if (from === undefined) return this.relocate(section, at, fixup.type, label, addend);
    if (layout.sectionOf(from) === section && layout.sectionOf(label) !== section)
      return this.relocate(section, at, fixup.type, label, addend + at - layout.addressOf(from));
    const distance = layout.distance(label, from) + addend;
    if (Math.abs(distance) >= 2 ** (8 * size))
      throw new ObjectError(`the distance to \`${label.name}\` does not fit in ${size} bytes`);
    setInteger(this.sections[section].bytes, at, size, distance);
  }

  /** It fills the section of that name, if an empty one has been entered to give it a label. */
  addTable(section: Section, align: number, { buffer, references }: Table): void {
    let index = this.whole.recording.sections.findIndex((other) => keyOf(other) === keyOf(section));
    if (index < 0 || this.sections[index].size > 0) index = this.sections.push(draftOf(section, align, 0)) - 1;
    Object.assign(this.sections[index], { size: buffer.length, bytes: buffer.written });
    for (const { at, type, label } of references) this.relocate(index, at, type, label, 0);
  }

  addMappingSymbols(): void {
    const { mappingSymbols } = this.format;
    if (mappingSymbols === undefined) return;
    const holdsCode: (boolean | undefined)[] = [];
    for (const { place, isCode } of this.whole.recording.mappings) {
      const section = this.layout.sectionOf(place);
      if (holdsCode[section] === isCode) continue;
      holdsCode[section] = isCode;
      this.symbols.addLocal(
        isCode ? mappingSymbols.code : mappingSymbols.data,
        'none',
        section,
        this.layout.addressOf(place),
      );
    }
  }

  /** The bytes before the span are in place. */
  private fill(index: number, span: Span): void {
    const { layout } = this;
    const { bytes, flags } = this.sections[layout.sections[index]];
    const size = layout.sizes[index];
    const start = layout.ends[index] - size;
    if (span.kind === SpanKind.Distance) {
      const digits = layout.digitsOf(span);
      for (let at = 0; at < size; at++) bytes[start + at] = (digits.at(at) ?? 0) | (at + 1 < size ? 0x80 : 0);
    } else if (span.label !== undefined) {
      this.fillJump(index, span, span.label, bytes, start);
    } else if (span.kind === SpanKind.Align && size > 0 && flags & SectionFlag.Executable) {
      this.format.encoder.pad(bytes, start, size);
    }
  }

  private fillJump(
    index: number,
    { detail: form, value }: Span,
    label: Label,
    bytes: Uint8Array,
    gapEnd: number,
  ): void {
    const { layout } = this;
    const { jumps } = this.format.encoder;
    const at = gapEnd - jumps.sizeOf(form, false);
    if (layout.reaches(index, label))
      return jumps.write(bytes, at, form, layout.addressOf(label) + value - at, layout.sizes[index] > 0);
    const relocation = jumps.writeRelocated?.(bytes, at, form, label.name, value);
    if (relocation === undefined) throw new ObjectError(`a jump to \`${label.name}\` leaves its section`);
    this.relocate(layout.sections[index], relocation.at, relocation.type, label, relocation.addend);
  }

  private relocate(section: number, offset: number, type: number, label: Label, addend: number): void {
    const { layout, format, symbols } = this;
    const { bytes, relocations } = this.sections[section];
    const reference = format.referenceOf(type);
    if (reference === Reference.Address && isLocal(label)) {
      const home = layout.sectionOf(label);
      const target = layout.addressOf(label) + addend;
      if (home === section && format.settle(type, bytes, offset, target - offset)) return;
      // The linker finds a mergeable entry by its address, so an addend must not lead out of it.
      if (addend === 0 || (this.sections[home].flags & SectionFlag.Mergeable) === 0)
        return void relocations.push({
          offset,
          type: format.toLocal(type),
          symbol: symbols.ofSection(home),
          addend: target,
        });
    }
    relocations.push({ offset, type, symbol: symbols.of(label, reference), addend });
  }
}

function draftOf({ name, type, flags, entrySize = 0, group }: Section, align: number, size: number): Draft {
  const stored = type === SectionType.Zeros ? 0 : size;
  if (stored > LARGEST_SECTION)
    throw new ObjectError(`the section ${JSON.stringify(name)} holds more than 4 GiB`, true);
  return {
    name,
    type,
    flags,
    align,
    entrySize,
    size,
    bytes: new Uint8Array(stored),
    relocations: [],
    group,
    linkedTo: undefined,
  };
}

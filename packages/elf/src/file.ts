/** An object as a 64-bit, little-endian ELF file. */
import { alignUp } from '@placement/machine-ir';
import { ByteBuffer, putBytes, putInteger, putString } from './bytes.js';
import type { ElfObject, ObjectSection, ObjectSymbol } from './object.js';
import { SectionFlag, SectionType } from './section.js';

enum TableType {
  Null = 0,
  Symbols = 2,
  Strings = 3,
  Relocations = 4,
  Group = 17,
  SymbolSections = 18,
}

const [INFO_IS_SECTION, FOLLOWS_LINK, IN_GROUP] = [0x40, 0x80, 0x200];
/** A section's index from here on doesn't fit where ELF has two bytes for it, and stands elsewhere. */
const FIRST_RESERVED = 0xff00;
const [COMMON, ELSEWHERE] = [0xfff2, 0xffff];
const [HEADER_SIZE, ENTRY_SIZE] = [64, 24];
/** A section of this size is a piece of its own. */
const SHARED_FROM = 2 ** 16;
/** The indices of our first sections. One table of strings serves both sections and symbols. */
const [STRINGS, SYMBOLS] = [1, 2];

const BINDINGS = { local: 0, global: 1, weak: 2 } as const;
const TYPES = { none: 0, object: 1, function: 2, section: 3, threadLocal: 6 } as const;
const VISIBILITIES = { default: 0, hidden: 2, protected: 3 } as const;

interface Header {
  readonly name: number;
  readonly type: SectionType | TableType;
  readonly flags: number;
  readonly align: number;
  readonly entrySize: number;
  bytes: Uint8Array;
  /** Of a section that has no bytes in the file. */
  size: number;
  link: number;
  info: number;
}

interface GroupEntry {
  readonly index: number;
  readonly words: ByteBuffer;
}

/** The bytes of the relocatable file, which a linker takes as a `.o`. */
export function fileOf(object: ElfObject): Uint8Array {
  const pieces = piecesOf(object);
  const file = new Uint8Array(pieces.reduce((size, { length }) => size + length, 0));
  pieces.reduce((at, piece) => (file.set(piece, at), at + piece.length), 0);
  return file;
}

/** `fileOf` in pieces, which share the large sections' bytes. To write these out takes less memory. */
export function piecesOf(object: ElfObject): Uint8Array[] {
  const builder = new FileBuilder();
  for (const section of object.sections) builder.addSection(section);
  builder.addSymbols(object.symbols);
  for (const section of object.sections) builder.link(section);
  return builder.pieces(object);
}

class FileBuilder {
  private readonly headers: Header[] = [];
  private readonly strings = new ByteBuffer();
  private readonly stringOffsets = new Map<string, number>();
  private readonly groups = new Map<string, GroupEntry>();
  private readonly sectionIndices = new Map<ObjectSection | undefined, number>([[undefined, 0]]);
  private readonly symbolIndices = new Map<ObjectSymbol, number>();

  constructor() {
    this.add('', TableType.Null, 0, 0, 0);
    this.add('.strtab', TableType.Strings, 0, 1, 0);
    this.add('.symtab', TableType.Symbols, 0, 8, ENTRY_SIZE);
  }

  /** A group's header must precede those of its members. A section's relocations follow it. */
  addSection(section: ObjectSection): void {
    const { name, type, group, align, entrySize } = section;
    const members = group && this.groupNamed(group.name, group.comdat).words;
    const inGroup = group ? IN_GROUP : 0;
    const index = this.add(
      name,
      type,
      section.flags | inGroup | (section.linkedTo ? FOLLOWS_LINK : 0),
      align,
      entrySize,
    );
    this.headers[index].bytes = section.bytes;
    if (type === SectionType.Zeros) this.headers[index].size = section.size;
    this.sectionIndices.set(section, index);
    if (section.relocations.length > 0)
      this.add(`.rela${name}`, TableType.Relocations, INFO_IS_SECTION | inGroup, 8, ENTRY_SIZE);
    for (let member = index; members && member < this.headers.length; member++) putInteger(members, 4, member);
  }

  /** Local symbols come first. A group goes by a symbol's name, so it gets one of its own if there is none. */
  addSymbols(symbols: readonly ObjectSymbol[]): void {
    const [table, sections] = [new ByteBuffer(), new ByteBuffer()];
    const put = (
      name: string,
      info: number,
      other: number,
      index: number | 'common',
      value: number,
      size: number,
    ): number => {
      const isElsewhere = index !== 'common' && index >= FIRST_RESERVED;
      putInteger(table, 4, this.offsetOf(name));
      putInteger(table, 2, info | (other << 8));
      putInteger(table, 2, index === 'common' ? COMMON : isElsewhere ? ELSEWHERE : index);
      putInteger(table, 8, value);
      putInteger(table, 8, size);
      putInteger(sections, 4, isElsewhere ? index : 0);
      return table.length / ENTRY_SIZE - 1;
    };
    const putSymbol = (symbol: ObjectSymbol): void => {
      const { name, section, value, size } = symbol;
      const info = (BINDINGS[symbol.binding] << 4) | TYPES[symbol.type];
      const index = put(
        name,
        info,
        VISIBILITIES[symbol.visibility],
        section === 'common' ? section : this.indexOf(section),
        value,
        size,
      );
      this.symbolIndices.set(symbol, index);
      const group = this.groups.get(name);
      if (group !== undefined) this.headers[group.index].info = index;
    };
    put('', 0, 0, 0, 0, 0);
    const names = new Set(this.groups.size === 0 ? [] : symbols.map(({ name }) => name));
    for (const [name, { index, words }] of this.groups) {
      Object.assign(this.headers[index], { bytes: words.written, link: SYMBOLS });
      if (!names.has(name)) this.headers[index].info = put(name, 0, 0, index, 0, 0);
    }
    for (const symbol of symbols) if (symbol.binding === 'local') putSymbol(symbol);
    const firstGlobal = table.length / ENTRY_SIZE;
    for (const symbol of symbols) if (symbol.binding !== 'local') putSymbol(symbol);
    Object.assign(this.headers[SYMBOLS], { bytes: table.written, link: STRINGS, info: firstGlobal });
    if (this.headers.length < FIRST_RESERVED) return;
    const index = this.add('.symtab_shndx', TableType.SymbolSections, 0, 4, 4);
    Object.assign(this.headers[index], { bytes: sections.written, link: SYMBOLS });
  }

  /** Fills in what names other sections and symbols. */
  link(section: ObjectSection): void {
    const { relocations } = section;
    const index = this.indexOf(section);
    this.headers[index].link = this.indexOf(section.linkedTo);
    if (relocations.length === 0) return;
    const bytes = new Uint8Array(relocations.length * ENTRY_SIZE);
    const view = new DataView(bytes.buffer);
    for (let entry = 0, at = 0; entry < relocations.length; entry++, at += ENTRY_SIZE) {
      const { offset, type, symbol, addend } = relocations[entry];
      const symbolIndex = this.symbolIndices.get(symbol);
      if (symbolIndex === undefined) throw new RangeError(`the symbol \`${symbol.name}\` is not among the object's`);
      view.setUint32(at, offset, true);
      view.setUint32(at + 8, type, true);
      view.setUint32(at + 12, symbolIndex, true);
      view.setInt32(at + 16, addend, true);
      view.setInt32(at + 20, Math.floor(addend / 2 ** 32), true);
    }
    Object.assign(this.headers[index + 1], { bytes, link: SYMBOLS, info: index });
  }

  pieces({ machine, sections }: ElfObject): Uint8Array[] {
    const { headers } = this;
    headers[STRINGS].bytes = this.strings.written;
    if (headers.length >= FIRST_RESERVED) headers[0].size = headers.length;
    const [head, table] = [new ByteBuffer(), new ByteBuffer()];
    const body: Uint8Array[] = [];
    let small = new ByteBuffer();
    let offset = HEADER_SIZE;
    const padTo = (align: number): void => {
      if (offset % align !== 0) putInteger(small, align - (offset % align), 0);
      offset = alignUp(offset, align);
    };
    for (const header of headers) {
      const { bytes, align } = header;
      // Only a loader cares for more than this, and it never maps an object's file.
      padTo(Math.min(Math.max(align, 1), 16));
      putHeader(table, header, header.type === TableType.Null ? 0 : offset);
      if (bytes.length < SHARED_FROM) {
        putBytes(small, bytes);
      } else {
        body.push(small.written, bytes);
        small = new ByteBuffer();
      }
      offset += bytes.length;
    }
    padTo(8);
    // GNU's linker heeds the flag only in a file that says that it uses GNU's extensions.
    const isGnu = sections.some(({ flags }) => flags & SectionFlag.Retained);
    putFileHeader(head, machine, isGnu, offset, headers.length < FIRST_RESERVED ? headers.length : 0);
    return [head.written, ...body, small.written, table.written];
  }

  private add(name: string, type: Header['type'], flags: number, align: number, entrySize: number): number {
    const header = {
      name: this.offsetOf(name),
      type,
      flags,
      align,
      entrySize,
      bytes: new Uint8Array(0),
      size: 0,
      link: 0,
      info: 0,
    };
    return this.headers.push(header) - 1;
  }

  private groupNamed(name: string, comdat: boolean): GroupEntry {
    let group = this.groups.get(name);
    if (group !== undefined) return group;
    this.groups.set(name, (group = { index: this.add('.group', TableType.Group, 0, 4, 4), words: new ByteBuffer() }));
    putInteger(group.words, 4, Number(comdat));
    return group;
  }

  private indexOf(section: ObjectSection | undefined): number {
    const index = this.sectionIndices.get(section);
    if (index === undefined) throw new RangeError(`the section \`${section?.name}\` is not among the object's`);
    return index;
  }

  private offsetOf(name: string): number {
    const known = this.stringOffsets.get(name);
    if (known !== undefined) return known;
    const offset = this.strings.length;
    this.stringOffsets.set(name, offset);
    putString(this.strings, name);
    return offset;
  }
}

function putHeader(table: ByteBuffer, header: Header, offset: number): void {
  putInteger(table, 4, header.name);
  putInteger(table, 4, header.type);
  putInteger(table, 8, header.flags);
  // It has no address.
  putInteger(table, 8, 0);
  putInteger(table, 8, offset);
  putInteger(table, 8, header.size + header.bytes.length);
  putInteger(table, 4, header.link);
  putInteger(table, 4, header.info);
  putInteger(table, 8, header.align);
  putInteger(table, 8, header.entrySize);
}

function putFileHeader(head: ByteBuffer, machine: number, isGnu: boolean, tableOffset: number, count: number): void {
  // The magic number; 64 bits, little-endian, version 1; and the system's ABI.
  putBytes(head, [0x7f, 0x45, 0x4c, 0x46, 2, 1, 1, isGnu ? 3 : 0]);
  putInteger(head, 8, 0);
  // Relocatable, and version 1 again.
  putInteger(head, 2, 1);
  putInteger(head, 2, machine);
  putInteger(head, 4, 1);
  // No entry point and no program headers.
  putInteger(head, 16, 0);
  putInteger(head, 8, tableOffset);
  // No flags.
  putInteger(head, 4, 0);
  for (const half of [HEADER_SIZE, 0, 0, HEADER_SIZE, count, STRINGS]) putInteger(head, 2, half);
}

/** Reads a relocatable, 64-bit, little-endian ELF file. It shares nothing with the package that writes them. */

export interface Section {
  readonly name: string;
  readonly type: number;
  readonly flags: number;
  readonly size: number;
  readonly link: number;
  readonly info: number;
  readonly align: number;
  readonly entrySize: number;
  readonly bytes: Buffer;
}

export interface ElfSymbol {
  readonly name: string;
  readonly binding: number;
  readonly type: number;
  readonly visibility: number;
  /** A section's index, or else what is special about it. */
  readonly section: number | 'undefined' | 'common' | 'absolute';
  readonly value: number;
  readonly size: number;
}

export interface Relocation {
  readonly offset: number;
  readonly type: number;
  readonly symbol: number;
  readonly addend: bigint;
}

export enum Type {
  Symbols = 2,
  Strings = 3,
  Relocations = 4,
  Zeros = 8,
  Group = 17,
  SymbolSections = 18,
}

const ELSEWHERE = 0xffff;
const SPECIAL: Readonly<Record<number, ElfSymbol['section'] | undefined>> = {
  0: 'undefined',
  0xfff1: 'absolute',
  0xfff2: 'common',
};

function wide(bytes: Buffer, at: number): number {
  return Number(bytes.readBigUInt64LE(at));
}

function stringAt(table: Buffer, at: number): string {
  return table.toString('utf8', at, table.indexOf(0, at));
}

export function entriesOf<Entry>(bytes: Buffer, size: number, read: (at: number) => Entry): Entry[] {
  return Array.from({ length: bytes.length / size }, (_, index) => read(index * size));
}

export function readSections(file: Buffer): Section[] {
  const table = wide(file, 40);
  const count = file.readUInt16LE(60) || wide(file, table + 32);
  const namesIndex = file.readUInt16LE(62) === ELSEWHERE ? file.readUInt32LE(table + 40) : file.readUInt16LE(62);
  const names = file.subarray(wide(file, table + namesIndex * 64 + 24));
  return Array.from({ length: count }, (_, index) => {
    const at = table + index * 64;
    const [type, offset, size] = [file.readUInt32LE(at + 4), wide(file, at + 24), wide(file, at + 32)];
    return {
      name: stringAt(names, file.readUInt32LE(at)),
      type,
      flags: wide(file, at + 8),
      size,
      link: file.readUInt32LE(at + 40),
      info: file.readUInt32LE(at + 44),
      align: wide(file, at + 48),
      entrySize: wide(file, at + 56),
      bytes: file.subarray(offset, type === Type.Zeros || index === 0 ? offset : offset + size),
    };
  });
}

export function readSymbols(sections: readonly Section[]): ElfSymbol[] {
  const table = sections.find(({ type }) => type === Type.Symbols);
  if (table === undefined) return [];
  const { bytes, link } = table;
  const indices = sections.find(({ type }) => type === Type.SymbolSections)?.bytes;
  return entriesOf(bytes, 24, (at) => {
    const index = bytes.readUInt16LE(at + 6);
    return {
      name: stringAt(sections[link].bytes, bytes.readUInt32LE(at)),
      binding: bytes[at + 4] >> 4,
      type: bytes[at + 4] & 15,
      visibility: bytes[at + 5],
      section: index === ELSEWHERE && indices ? indices.readUInt32LE(at / 6) : (SPECIAL[index] ?? index),
      value: wide(bytes, at + 8),
      size: wide(bytes, at + 16),
    };
  });
}

export function readRelocations({ bytes }: Section): Relocation[] {
  return entriesOf(bytes, 24, (at) => ({
    offset: wide(bytes, at),
    type: bytes.readUInt32LE(at + 8),
    symbol: bytes.readUInt32LE(at + 12),
    addend: bytes.readBigInt64LE(at + 16),
  }));
}

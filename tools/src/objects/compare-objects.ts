/**
 * Whether two objects say the same: sections of the same names, kinds and bytes, with the same relocations, groups and
 * symbols. Equal bytes and relocations disassemble alike. The order of sections and symbols may differ, and so may the
 * head of the line table, which can list the same files in many ways.
 */
import {
  type ElfSymbol,
  entriesOf,
  readRelocations,
  readSections,
  readSymbols,
  type Section,
  Type,
} from './read-elf.js';

/** Their order is the writer's own, so they are compared through the symbols and sections that they name. */
const TABLES_OF_NAMES: readonly number[] = [Type.Symbols, Type.Strings, Type.Group, Type.SymbolSections];
const SECTION_SYMBOL = 3;
const FOLLOWS_LINK = 0x80;
/** GNU as makes these for any input. */
const UNASKED = /^\.(?:text|data|bss)$/;
/** It keeps the names of the files of its line table here. */
const FILE_NAMES = '.debug_line_str';
/** GNU as names the GOT for each use of it. Linkers need only one mapping symbol for each run, wherever it starts. */
const OPTIONAL_SYMBOL = /^(?:_GLOBAL_OFFSET_TABLE_|\$[xd])$/;

interface Contents {
  /** Each is a line of text. */
  readonly facts: Set<string>;
  readonly bytes: Map<string, Buffer>;
}

/** Says where they first differ, if they do. */
export function differenceOf(ours: Buffer, theirs: Buffer): string | undefined {
  const [one, other] = [contentsOf(ours), contentsOf(theirs)];
  for (const [name, bytes] of one.bytes) {
    const expected = other.bytes.get(name);
    if (expected === undefined || expected.equals(bytes)) continue;
    let at = 0;
    while (bytes[at] === expected[at]) at++;
    const show = (each: Buffer) => each.toString('hex', at, at + 12) || 'nothing';
    return `${name}+0x${at.toString(16)} holds ${show(bytes)}, and should hold ${show(expected)}`;
  }
  const extra = [...one.facts].find((fact) => !other.facts.has(fact));
  const missing = [...other.facts].find((fact) => !one.facts.has(fact));
  if ((extra ?? missing) === undefined) return undefined;
  return `only ours has: ${extra ?? 'nothing'}\nonly theirs has: ${missing ?? 'nothing'}`;
}

function contentsOf(file: Buffer): Contents {
  const sections = readSections(file);
  const symbols = readSymbols(sections);
  const names = uniqueNames(sections, symbols);
  const placeOf = ({ section }: ElfSymbol) => (typeof section === 'number' ? names[section] : section);
  const contents: Contents = { facts: new Set([`machine ${file.readUInt16LE(18)}`]), bytes: new Map() };
  sections.forEach((section, index) => {
    const { type, flags, align, entrySize, link, info } = section;
    if (index === 0 || section.name === FILE_NAMES || (section.size === 0 && UNASKED.test(section.name))) return;
    if (type === Type.Relocations) {
      const start = startOf(sections[info]);
      for (const { offset, type, symbol, addend } of readRelocations(section)) {
        const target = symbols[symbol];
        const name = target.type === SECTION_SYMBOL ? placeOf(target) : target.name;
        if (offset >= start)
          contents.facts.add(`${names[info]}+${offset - start}: relocation ${type} to ${name}+${addend}`);
      }
    } else if (!TABLES_OF_NAMES.includes(type)) {
      const start = startOf(section);
      // Linkers take an array of hooks for words, whatever it says.
      const entries = /^\.(?:pre)?(?:init|fini)_array/.test(section.name) ? '' : ` of entries of ${entrySize}`;
      const tie = flags & FOLLOWS_LINK ? `, tied to ${names[link]}` : '';
      contents.facts.add(
        `${names[index]}: type ${type}, flags ${flags}, ${section.size - start} bytes${entries}, aligned to ${align}${tie}`,
      );
      contents.bytes.set(names[index], section.bytes.subarray(start));
    }
  });
  for (const symbol of symbols.slice(1)) {
    const { name, binding, type, visibility, value, size } = symbol;
    if (type === SECTION_SYMBOL || OPTIONAL_SYMBOL.test(name)) continue;
    contents.facts.add(
      `symbol ${name} at ${placeOf(symbol)}+${value}: binding ${binding}, type ${type}, visibility ${visibility}, size ${size}`,
    );
  }
  return contents;
}

/** Where the comparison starts. */
function startOf({ name, bytes, flags }: Section): number {
  return name === '.debug_line' && flags === 0 && bytes.length > 0 ? 12 + bytes.readUInt32LE(8) : 0;
}

/** By section: its name, with its group and a number if others of that name have the same flags. */
function uniqueNames(sections: readonly Section[], symbols: readonly ElfSymbol[]): string[] {
  const names = sections.map(({ name }) => name);
  for (const { type, bytes, info } of sections) {
    if (type !== Type.Group) continue;
    const [isComdat, ...members] = entriesOf(bytes, 4, (at) => bytes.readUInt32LE(at));
    for (const member of members) names[member] += ` in ${isComdat ? 'comdat' : 'group'} ${symbols[info].name}`;
  }
  const counts = new Map<string, number>();
  return names.map((name, index) => {
    const key = `${name} (${sections[index].flags})`;
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return count === 0 ? key : `${key} #${count}`;
  });
}

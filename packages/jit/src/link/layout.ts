/** Where all lies in the image: code and stubs, then constants and the table of addresses, then what may be written. */
import { type ObjectSection, type ObjectSymbol, SectionFlag, SectionType } from '@placement/elf';
import { faultAt, type Unit } from '../unit.js';

export enum Area {
  Code,
  Constants,
  Data,
  Zeros,
}

export interface Room {
  readonly pageSize: number;
  readonly stubBytes: number;
  readonly entryBytes: number;
}

export const UNWIND_TABLE = '.eh_frame';
/** An unwinder reads on until a length of zero. */
const TABLE_END = 4;
/** These are writable only so that a loader can relocate them. */
const RELOCATED_CONSTANTS = /^\.(?:data\.rel\.ro|(?:preinit|init|fini)_array)(?:\.|$)/;

export function isLoaded({ flags }: ObjectSection): boolean {
  return (flags & SectionFlag.Loaded) !== 0;
}

function areaOf(unit: Unit, section: ObjectSection): Area {
  const { flags, name, type } = section;
  if ((flags & SectionFlag.Writable) === 0) return flags & SectionFlag.Executable ? Area.Code : Area.Constants;
  if (flags & SectionFlag.Executable) {
    const member = unit.object.symbols.find((symbol) => symbol.section === section && symbol.name !== '');
    throw faultAt(unit, member?.name ?? '', `the section \`${name}\` would be writable and executable at once`);
  }
  return RELOCATED_CONSTANTS.test(name) ? Area.Constants : type === SectionType.Zeros ? Area.Zeros : Area.Data;
}

export class Layout {
  /** Of each loaded section, and each common symbol. */
  readonly offsets = new Map<ObjectSection | ObjectSymbol, number>();
  readonly stubs: number;
  readonly entries: number;
  /** Where each area ends. The first two end at a page's start. */
  readonly ends: readonly number[];
  align = 1;
  private size = 0;

  constructor(units: readonly Unit[], definitions: Iterable<ObjectSymbol>, { pageSize, stubBytes, entryBytes }: Room) {
    // Sections of one name lie together, for a program that goes from `__start_NAME` to `__stop_NAME`.
    const areas = [Area.Code, Area.Constants, Area.Data, Area.Zeros].map(() => new Map<string, ObjectSection[]>());
    for (const unit of units) {
      for (const section of unit.object.sections) {
        if (!isLoaded(section)) continue;
        const area = areas[areaOf(unit, section)];
        if (area.get(section.name)?.push(section) === undefined) area.set(section.name, [section]);
      }
    }
    this.placeAll(areas[Area.Code]);
    this.stubs = this.take(stubBytes, 16);
    const codeEnd = this.take(0, pageSize);
    this.placeAll(areas[Area.Constants]);
    this.entries = this.take(entryBytes, 8);
    const constantsEnd = this.take(0, pageSize);
    this.placeAll(areas[Area.Data]);
    const dataEnd = this.size;
    this.placeAll(areas[Area.Zeros]);
    for (const symbol of definitions)
      if (symbol.section === 'common') this.offsets.set(symbol, this.take(symbol.size, symbol.value));
    this.ends = [codeEnd, constantsEnd, dataEnd, this.size];
  }

  private placeAll(area: Map<string, ObjectSection[]>): void {
    for (const [name, sections] of area) {
      const extra = name === UNWIND_TABLE ? TABLE_END : 0;
      for (const section of sections) this.offsets.set(section, this.take(section.size + extra, section.align));
    }
  }

  private take(size: number, align: number): number {
    const offset = align > 1 ? Math.ceil(this.size / align) * align : this.size;
    this.align = Math.max(this.align, align);
    this.size = offset + size;
    return offset;
  }
}

/**
 * Range lists and location lists. An entry is two addresses, which the linker fills in. Where distances are fixed, it
 * is two LEB128 offsets from the function's start instead: most linkers can't correct those once the code has shrunk.
 */
import type { Writer } from '@placement/elf';
import type { UnitOptions } from './code.js';
import * as dwarf from './constants.js';
import type { ListEntry } from './places.js';
import { closeVersioned, openVersioned, sectionNamed } from './sections.js';

export interface Extent {
  readonly from: number;
  to: number;
}

/** The address size, no segment selector, and no table of offsets. */
const HEADER = [dwarf.ADDRESS_BYTES, 0, 0, 0, 0, 0];
/** Lists come up among the unit's entries. They wait for company, so that the section changes seldom. */
const LISTS_AT_A_TIME = 256;

/** The two sections number their kinds of entry differently. */
interface EntryKinds {
  readonly baseAddress: number;
  readonly startEnd: number;
}

interface List {
  readonly label: string;
  readonly labels: readonly string[];
  readonly entries: readonly (Extent & Partial<ListEntry>)[];
  readonly hasOffsets: boolean;
}

class ListSection {
  private count = 0;
  private waiting: List[] = [];

  constructor(
    private readonly out: Writer,
    private readonly name: string,
    private readonly kinds: EntryKinds,
  ) {}

  add(labels: List['labels'], entries: List['entries'], hasOffsets: boolean): string {
    const label = `.Ldebug_${this.name}${this.count++}`;
    if (this.waiting.push({ label, labels, entries, hasOffsets }) < LISTS_AT_A_TIME) return label;
    this.writeWaiting();
    this.out.enter(sectionNamed('info'));
    return label;
  }

  finish(): void {
    if (this.count === 0) return;
    this.writeWaiting();
    closeVersioned(this.out, this.name);
  }

  private writeWaiting(): void {
    const { out, name, waiting } = this;
    if (waiting.length < this.count) {
      out.enter(sectionNamed(name));
    } else {
      openVersioned(out, name);
      out.bytes(HEADER);
    }
    for (const list of waiting) this.write(list);
    this.waiting = [];
  }

  private write({ label, labels, entries, hasOffsets }: List): void {
    const { out, kinds } = this;
    const start = labels[0];
    out.label(label);
    if (hasOffsets) {
      out.integer(1, kinds.baseAddress);
      out.address(8, start);
    }
    for (let index = 0; index < entries.length; index++) {
      const { from, to, description } = entries[index];
      out.integer(1, hasOffsets ? dwarf.OFFSET_PAIR : kinds.startEnd);
      if (hasOffsets) {
        out.unsignedDistance(labels[from], start);
        out.unsignedDistance(labels[to], start);
      } else {
        out.address(8, labels[from]);
        out.address(8, labels[to]);
      }
      description?.write(out);
    }
    out.integer(1, dwarf.END_OF_LIST);
  }
}

/** Each `add` gives its list's label. */
export class Lists {
  private readonly ranges: ListSection;
  private readonly locations: ListSection;
  private readonly hasOffsets: boolean;

  constructor(out: Writer, { fixedDistances = false }: UnitOptions) {
    this.hasOffsets = fixedDistances;
    this.ranges = new ListSection(out, 'rnglists', {
      baseAddress: dwarf.RANGE_BASE_ADDRESS,
      startEnd: dwarf.RANGE_START_END,
    });
    this.locations = new ListSection(out, 'loclists', {
      baseAddress: dwarf.LOCATION_BASE_ADDRESS,
      startEnd: dwarf.LOCATION_START_END,
    });
  }

  /** The functions may lie in different sections. */
  addFunctions(functions: readonly { labels: readonly string[] }[]): string {
    const ends = functions.flatMap(({ labels }) => [labels[0], labels[labels.length - 1]]);
    const extents = functions.map((_, index) => ({ from: 2 * index, to: 2 * index + 1 }));
    return this.ranges.add(ends, extents, false);
  }

  addRanges(labels: readonly string[], extents: readonly Extent[]): string {
    return this.ranges.add(labels, extents, this.hasOffsets);
  }

  addLocations(labels: readonly string[], list: readonly ListEntry[]): string {
    return this.locations.add(labels, list, this.hasOffsets);
  }

  finish(): void {
    this.ranges.finish();
    this.locations.finish();
  }
}

/**
 * Range lists and location lists. An entry is two addresses, which the linker fills in. Where distances are fixed, it
 * is two LEB128 offsets from the function's start instead: most linkers can't correct those once the code has shrunk.
 */
import type { UnitOptions } from './code.js';
import * as dwarf from './constants.js';
import { LongText } from './long-text.js';
import type { ListEntry } from './places.js';
import { versionedSection } from './sections.js';

export interface Extent {
  readonly from: number;
  to: number;
}

/** The address size, no segment selector, and no table of offsets. */
const HEADER = `\t.byte ${dwarf.ADDRESS_BYTES},0\n\t.long 0\n`;

/** The two sections number their kinds of entry differently. */
interface EntryKinds {
  readonly baseAddress: number;
  readonly startEnd: number;
}

class ListSection {
  private readonly lists = new LongText();

  constructor(
    private readonly name: string,
    private readonly kinds: EntryKinds,
  ) {}

  add(entries: string): string {
    const label = `.Ldebug_${this.name}${this.lists.count}`;
    this.lists.add(`${label}:\n${entries}\t.byte ${dwarf.END_OF_LIST}\n`);
    return label;
  }

  addWithin(labels: readonly string[], list: readonly (Extent & Partial<ListEntry>)[], options: UnitOptions): string {
    const { fixedDistances } = options;
    const [start] = labels;
    let entries = fixedDistances ? `\t.byte ${this.kinds.baseAddress}\n\t.quad ${start}\n` : '';
    for (const { from, to, description = '' } of list) {
      entries += fixedDistances
        ? `\t.uleb128 ${dwarf.OFFSET_PAIR},${labels[from]}-${start},${labels[to]}-${start}\n`
        : this.between(labels[from], labels[to]);
      entries += description;
    }
    return this.add(entries);
  }

  between(start: string, end: string): string {
    return `\t.byte ${this.kinds.startEnd}\n\t.quad ${start},${end}\n`;
  }

  text(): string {
    return this.lists.count === 0 ? '' : versionedSection(this.name, HEADER + this.lists.whole());
  }
}

/** Each method gives its list's label. */
export class Lists {
  private readonly ranges = new ListSection('rnglists', {
    baseAddress: dwarf.RANGE_BASE_ADDRESS,
    startEnd: dwarf.RANGE_START_END,
  });
  private readonly locations = new ListSection('loclists', {
    baseAddress: dwarf.LOCATION_BASE_ADDRESS,
    startEnd: dwarf.LOCATION_START_END,
  });

  constructor(private readonly options: UnitOptions) {}

  /** The functions may lie in different sections. */
  addFunctions(functions: readonly { labels: readonly string[] }[]): string {
    const entries = functions.map(({ labels }) => this.ranges.between(labels[0], labels[labels.length - 1]));
    return this.ranges.add(entries.join(''));
  }

  addRanges(labels: readonly string[], extents: readonly Extent[]): string {
    return this.ranges.addWithin(labels, extents, this.options);
  }

  addLocations(labels: readonly string[], list: readonly ListEntry[]): string {
    return this.locations.addWithin(labels, list, this.options);
  }

  sections(): string {
    return this.ranges.text() + this.locations.text();
  }
}

/** What a section holds, with ELF's own numbers. */
export enum SectionType {
  Bits = 1,
  Note = 7,
  /** It takes no room in the file. */
  Zeros = 8,
  Constructors = 14,
  Destructors = 15,
  EarlyConstructors = 16,
}

/** The bits of a section's `sh_flags`. */
export enum SectionFlag {
  None = 0,
  Writable = 0x1,
  Loaded = 0x2,
  Executable = 0x4,
  /** The linker may keep one of several equal entries. */
  Mergeable = 0x10,
  Strings = 0x20,
  ThreadLocal = 0x400,
  /** `--gc-sections` keeps it. */
  Retained = 0x200000,
}

/** Sections that the linker keeps or drops together. Of the comdat groups of one name, it keeps one. */
export interface Group {
  readonly name: string;
  readonly comdat: boolean;
}

/** Names the section that a `Writer` is to enter, and says what kind it is. */
export interface Section {
  readonly name: string;
  readonly type: SectionType;
  /** Of `SectionFlag`. */
  readonly flags: number;
  /** Of a mergeable section. */
  readonly entrySize?: number;
  readonly group?: Group;
  /** The linker keeps the section for as long as it keeps the one that holds this label. */
  readonly anchor?: string;
  /** Keeps it apart from the sections of its name that have another number, or none. */
  readonly unique?: number;
}

/** Two descriptions with one key are of one section, which takes its type and flags from the first. */
export function keyOf({ name, group, anchor, unique }: Section): string {
  if (group === undefined && anchor === undefined && unique === undefined) return name;
  return `${name}\0${group?.name ?? ''}\0${anchor ?? ''}\0${unique ?? ''}`;
}

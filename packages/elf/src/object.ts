/** A relocatable object, before it is a file. */
import type { Group, SectionType } from './section.js';
import type { Binding, Visibility } from './writer.js';

/** A relocatable object as data, with each address within a section decided. `fileOf` makes the file. */
export interface ElfObject {
  /** The header's `e_machine`. */
  readonly machine: number;
  readonly sections: readonly ObjectSection[];
  /** Each that a relocation names is among them. */
  readonly symbols: readonly ObjectSymbol[];
}

/** A section of an `ElfObject`, with its contents and relocations. */
export interface ObjectSection {
  readonly name: string;
  readonly type: SectionType;
  /** Of `SectionFlag`. */
  readonly flags: number;
  readonly align: number;
  readonly entrySize: number;
  readonly size: number;
  /** Empty for `SectionType.Zeros`. The field of each relocation holds zeros. */
  readonly bytes: Uint8Array;
  readonly relocations: readonly Relocation[];
  readonly group: Group | undefined;
  /** The linker keeps this section for as long as it keeps that one. */
  readonly linkedTo: ObjectSection | undefined;
}

/** An entry in the symbol table of an `ElfObject`. */
export interface ObjectSymbol {
  /** Empty for the symbol of a section. */
  readonly name: string;
  readonly binding: Binding;
  readonly visibility: Visibility;
  readonly type: 'none' | 'function' | 'object' | 'threadLocal' | 'section';
  /** `undefined` for another object's symbol, and `common` for zeros that the linker finds room for. */
  readonly section: ObjectSection | 'common' | undefined;
  /** The offset in its section, or a common symbol's alignment. */
  readonly value: number;
  readonly size: number;
}

/** A field of a section that the linker fills from a symbol's address. */
export interface Relocation {
  readonly offset: number;
  /** The psABI's number. */
  readonly type: number;
  readonly symbol: ObjectSymbol;
  readonly addend: number;
}

/** What was written can't be an object, as when a distance is too long for its field. */
export class ObjectError extends Error {
  override readonly name = 'ObjectError';

  /** `isOwnLimit` says that an assembler could do it. */
  constructor(
    message: string,
    readonly isOwnLimit = false,
  ) {
    super(message);
  }
}

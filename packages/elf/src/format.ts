import type { Encoder } from '@placement/machine-ir';

/** What a relocation wants of its symbol. */
export enum Reference {
  /** Its address, which for a local symbol is as well given by its section and an offset. */
  Address,
  /** Its entry in the GOT. */
  TableEntry,
  ThreadLocal,
}

/** What a processor's psABI adds to ELF. Relocations have their numbers there. */
export interface ObjectFormat {
  /** The header's `e_machine`. */
  readonly machine: number;
  readonly encoder: Pick<Encoder, 'jumps' | 'pad'>;
  /** Each instruction starts at a multiple of this. */
  readonly instructionAlign: number;
  /** The local symbols that stand where code and data start in an executable section, if the psABI has such. */
  readonly mappingSymbols?: { readonly code: string; readonly data: string };

  /** The relocations of data, by its size: for an address, and for a distance from the place itself. */
  readonly address: { readonly 4: number; readonly 8: number };
  readonly distance: { readonly 4: number; readonly 8: number };
  /** For a thread-local symbol's offset in its module's block, in eight bytes. */
  readonly threadOffset?: number;
  referenceOf(type: number): Reference;
  /** The relocation that does the same for a symbol which no other object can replace. */
  toLocal(type: number): number;
  /** Fills the field at `at`, if the relocation asks only for a distance from there, and this one fits. */
  settle(type: number, bytes: Uint8Array, at: number, distance: number): boolean;

  /** The DWARF number of a register that call-frame lines name. */
  dwarfNumberOf(register: number): number;
  readonly returnAddressColumn: number;
  /** The call-frame instructions that hold at a function's entry. */
  readonly entryRules: readonly number[];
}

import type { Section } from './section.js';

/** As the start of a distance: the place that is being filled. */
export const HERE = '.';

/** Whether a symbol is for its own object alone, for all, or for all but gives way to a global one. */
export type Binding = 'local' | 'global' | 'weak';
/** Whether other shared objects see a symbol (all but `hidden`), and may replace it (`default` alone). */
export type Visibility = 'default' | 'hidden' | 'protected';

/** Marks of a row of the line table. */
export enum LineFlag {
  None = 0,
  /** A breakpoint on the line may go here. */
  Statement = 1,
  /** A breakpoint on the function goes here. */
  PrologueEnd = 2,
}

/** The labels of a word that holds the personality routine's address, and of the table that the routine reads. */
export interface Handling {
  readonly personalityPointer: string;
  readonly table: string;
}

/**
 * What an object holds, told in the order of its assembly. A label is spelt as the assembler reads it, so some are in
 * quotes. One that starts `.L` is no symbol, and one that is never defined is another object's. Numbers are little-endian.
 */
export interface Writer {
  enter(section: Section): void;
  /** Code is padded with instructions that do nothing, and data with zeros. */
  align(bytes: number): void;
  label(label: string): void;

  integer(size: 1 | 2 | 4 | 8, value: number | bigint): void;
  bytes(bytes: readonly number[]): void;
  /** Bytes that are likely to be text. */
  characters(bytes: Uint8Array): void;
  /** In UTF-8, with a zero after it. */
  string(text: string): void;
  zeros(count: number): void;
  /** These two are LEB128. */
  unsigned(value: number | bigint): void;
  signed(value: number | bigint): void;

  address(size: 4 | 8, label: string, offset?: number): void;
  /** `from` lies in the section of `to`, or in this one. */
  distance(size: 4 | 8, to: string, from: string, offset?: number): void;
  /** In LEB128, between two labels of one section. */
  unsignedDistance(to: string, from: string, offset?: number): void;
  /** Eight bytes: a thread-local label's offset in its module's block. Each target's assembler has its own `spelling`. */
  threadOffset(label: string, spelling: string): void;

  bind(label: string, binding: 'global' | 'weak'): void;
  restrict(label: string, visibility: 'hidden' | 'protected'): void;
  type(label: string, type: 'function' | 'object'): void;
  /** By default the symbol ends here. */
  size(label: string, bytes?: number): void;
  alias(label: string, target: string, offset?: number): void;
  /** Zeros that the linker finds room for. */
  common(label: string, size: number, align: number): void;

  /** Around a function's code, for its entry in the unwind table. */
  startFrame(handling?: Handling): void;
  endFrame(): void;
  /** The files of the line table. */
  sourceFiles(directory: string, files: readonly string[]): void;
  /** Where the code that follows comes from. The flags are of `LineFlag`. */
  sourceLine(file: number, line: number, column: number, flags: number): void;
}

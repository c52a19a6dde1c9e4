/**
 * What a back end says of the code that it printed. Registers have their DWARF numbers. A point is an index into the
 * function's `labels`.
 */
import type { Writer } from '@placement/elf';
import type { CallTarget, DebugLocationId, DebugPiece, DebugScopeId, DebugVariableId } from '@placement/ir';

/** Where some bits are, or what they are. */
export type Storage =
  | { readonly kind: 'register'; readonly register: number }
  /** In memory, at this distance from the frame base. */
  | { readonly kind: 'frame'; readonly offset: number }
  /** The address that lies at this distance from the frame base. */
  | { readonly kind: 'frameAddress'; readonly offset: number }
  | { readonly kind: 'constant'; readonly value: bigint }
  /** The address of a symbol, which is spelt as the assembler reads it. */
  | { readonly kind: 'symbolAddress'; readonly symbol: string; readonly offset: number };

/** Where a variable, or a piece of one, can be read. */
export interface Place {
  readonly storage: Storage;
  /** The storage holds a pointer, and the variable is in memory at these offsets from it, as in a `DebugMemory`. */
  readonly offsets?: readonly number[];
  /** The variable is what the storage holds plus this. */
  readonly addend?: number;
  /** The whole variable if left out. */
  readonly piece?: DebugPiece;
}

/** A place that holds from the point `from` up to the point `to`. A point is an index into the function's `labels`. */
export interface PlaceRange extends Place {
  readonly from: number;
  readonly to: number;
}

/** A variable, or its instance in one inlined call. */
export interface VariablePlaces {
  readonly variable: DebugVariableId;
  readonly inlinedAt?: DebugLocationId;
  /** Places that hold throughout the function: one, or one for each piece. */
  readonly homes?: readonly Place[];
  /** In any order. Those of different pieces may overlap. */
  readonly ranges?: readonly PlaceRange[];
}

/** The code from the point `from` up to the next span's is in the scope and the inlined call of this location. */
export interface ScopeSpan {
  readonly from: number;
  readonly location: DebugLocationId;
}

/** What a back end tells a `DwarfUnit` of one function: labels in its code, and the scopes and places between them. */
export interface FunctionCode {
  readonly subprogram: DebugScopeId;
  /** In the order of their addresses, all in one section. The first is at the start of the code, the last at its end. */
  readonly labels: readonly string[];
  /** A register that keeps its value throughout the body. If left out, the canonical frame address of `.cfi_*`. */
  readonly frameBase?: number;
  /** By rising point. A span may be left out where `sharesScope` holds of it and the one before. */
  readonly spans: readonly ScopeSpan[];
  /** Any other variable of these scopes is shown as optimised out. */
  readonly variables: readonly VariablePlaces[];
}

/** A global's data, spelt as the assembler reads it. */
export interface GlobalSymbol {
  readonly label: string;
  /** For thread-local data, the expression for its offset in its module's block, such as `counter@dtpoff`. */
  readonly threadOffset?: string;
  /** What writes that offset in eight bytes. By default `.quad`; RISC-V has `.dtpreldword`. */
  readonly threadOffsetDirective?: string;
  /** What the debugger must add to that offset: 0x800 on RISC-V, whose assembler adds it wrongly if asked to. */
  readonly threadOffsetBias?: number;
}

/** What a `DwarfUnit` may assume of the code that it describes. */
export interface UnitOptions {
  /**
   * A promise that the linker never changes a distance within a function, as it does when it relaxes RISC-V code.
   * The lists are then several times smaller.
   */
  readonly fixedDistances?: boolean;
}

/** The flags of one row of the line table. */
export interface LineOptions {
  /** A breakpoint on the function goes here. */
  readonly prologueEnd?: boolean;
  /** Whether a breakpoint on the line may go here. The default is true. */
  readonly statement?: boolean;
}

/** The debug information of one assembly file or object. */
export interface DwarfUnit {
  /** The `.file` directives, which go before all code. */
  fileDirectives(): string;
  /** The `.loc` directive for the instructions that follow. A subprogram gives its own line, for the prologue. */
  lineDirective(place: { file: number; line: number; column?: number }, options?: LineOptions): string;
  /** Whether code from the two locations can stand in one span. */
  sharesScope(one: DebugLocationId, other: DebugLocationId): boolean;
  addFunction(code: FunctionCode): void;
  /** Says how a function takes its arguments, so that a debugger calls it rightly or not at all. */
  addCallTarget(target: CallTarget): void;
  /** The `.debug_*` sections, which go after all code. `symbolOf` gives `undefined` for data that has no address. */
  sections(symbolOf?: (name: string) => GlobalSymbol | undefined): string;
  /** These tell any writer what `fileDirectives`, `lineDirective` and `sections` give as text. */
  writeFiles(out: Writer): void;
  writeLine(out: Writer, place: { file: number; line: number; column?: number }, options?: LineOptions): void;
  writeSections(out: Writer, symbolOf?: (name: string) => GlobalSymbol | undefined): void;
}

import type { RegisterId } from '@placement/contracts';
import type { Argument } from './argument.js';
import type { Jumps } from './encoding/code-buffer.js';
import type { Opcode } from './opcode.js';
import type { Forms } from './encoding/form.js';

/** Turns a target's lines into bytes. */
export interface Encoder {
  /** The row has an `encoding`. A mistake in that is thrown. */
  compile(row: Opcode): Forms;
  readonly jumps: Jumps;
  /** Writes the no-ops that GNU as pads code with. */
  pad(bytes: Uint8Array, at: number, count: number): void;
}

/** What holds for all of a target's opcodes. */
export interface InstructionSet {
  /** Like any register that a line names but no value gets, it may have an id beyond the Machine's. */
  readonly stackPointer: RegisterId;
  /** Where a call leaves the return address. `NONE` if it pushes that, as 8 bytes. */
  readonly link: RegisterId;
  /** Registers that a function must give back as it found them, though the Machine doesn't list them as callee-saved. */
  readonly alsoPreserved: readonly RegisterId[];
  /** A register that reads as zero, or `NONE`. */
  readonly zero: RegisterId;
  /** How many bytes below the stack pointer are safe from signal handlers. */
  readonly redZone: number;
  /** What a function's address is a multiple of, unless it asks for more. By default 16. */
  readonly functionAlign?: number;
  /** The least size of the guard below a stack, if the target's code never steps over that. */
  readonly guardSize?: number;
  /** What must stand where an indirect jump lands, in a function that `marksTargets`. Jumps by tables may be exempt. */
  readonly landingMark?: { readonly row: Opcode; readonly inTables: boolean };
  /** The `mode` of an address whose index is added as it is, if a finisher ever makes such an address of a sum. */
  readonly plainIndexMode?: number;
  /** What an immediate starts with, where a register could stand too. A `GIVEN` one is a bare number. */
  readonly immediatePrefix: string;
  /** Without one, objects are made by the system's assembler. */
  readonly encoder?: Encoder;
  spellSymbol(symbol: Argument): string;
  /** Its base is a register, a symbol or zero. */
  spellMemory(memory: Argument): string;
}

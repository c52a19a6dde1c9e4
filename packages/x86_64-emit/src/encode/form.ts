/** One way to encode one instruction, and how its bytes are put together (Intel's manual, volume 2, chapter 2). */
import { NONE } from '@placement/contracts';
import { type Argument, Base, type CodeBuffer, type Form, Kind, writeWord } from '@placement/machine-ir';
import { Field, type Operand } from './operands.js';
import { Elf, typeOfCallee, typeOfDistance, typeOfMemory } from './relocations.js';

/** The processor's number for each register, by id. */
const NUMBERS = [0, 2, 1, 3, 6, 7, 5, 4, 8, 9, 10, 11, 12, 13, 14, 15].concat([
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
]);
const LONGEST_INSTRUCTION = 15;

const REX = 0x40;
export const REX_W = 0x48;
/** In ModRM's r/m: a SIB byte follows. In SIB's index: there is none. */
const ESCAPE = 4;
/** Under mod 0, in r/m or in SIB's base: 32 bits of displacement follow, and there is no base register. */
const NO_BASE = 5;

/** The notation's reader fills it in. Each operand is named by its argument's position, or is `NONE`. */
export class X86Form implements Form {
  readonly operands: Operand[] = [];
  readonly prefixes: number[] = [];
  /** What the prefix has whatever the registers, or 0. */
  rex = 0;
  /** The two last bytes of the long VEX prefix, for registers that are all 0. Or else `NONE`. */
  vex: number = NONE;
  readonly opcode: number[] = [];
  /** ModRM's middle field where no register is there, or `NONE` if there is no ModRM. */
  extension: number = NONE;
  /** Bytes between the address and the immediate. */
  readonly suffix: number[] = [];
  reg: number = NONE;
  /** It may be added to the opcode. Where ModRM has none, the address is the 32 bits that follow. */
  rm: number = NONE;
  rmField = Field.None;
  vvvv: number = NONE;
  immediate: Operand | undefined = undefined;
  regIsByte = false;
  rmIsByte = false;
  /** The relocation of an entry of the GOT, where the instruction has a REX prefix. */
  gotType = Elf.GotPcRel;

  encode(args: readonly Argument[], code: CodeBuffer): boolean {
    const { operands } = this;
    for (let index = 0; index < operands.length; index++) {
      if (!operands[index].takes(args[operands[index].position])) return false;
    }
    this.write(args, code);
    return true;
  }

  private write(args: readonly Argument[], code: CodeBuffer): void {
    const { prefixes, opcode, suffix, extension, immediate } = this;
    const bytes = code.reserve(LONGEST_INSTRUCTION);
    const reg = this.reg === NONE ? 0 : NUMBERS[args[this.reg].id];
    const rm = this.rm === NONE ? undefined : args[this.rm];
    const isMemory = rm !== undefined && rm.kind === Kind.Memory;
    const base = rm === undefined || (isMemory && rm.base !== Base.Register) ? 0 : NUMBERS[rm.id];
    const index = isMemory && rm.index !== NONE ? NUMBERS[rm.index] : ESCAPE;
    const high = ((reg & 8) >> 1) | ((index & 8) >> 2) | (base >> 3);
    // Without the prefix, these numbers would name the second bytes of the first four registers.
    const namesLowByte = (this.regIsByte && reg >= 4) || (this.rmIsByte && !isMemory && base >= 4);
    const rex = high !== 0 || namesLowByte ? this.rex | REX | high : this.rex;

    let at = code.length;
    for (let next = 0; next < prefixes.length; next++) bytes[at++] = prefixes[next];
    if (this.vex !== NONE) at = this.writeVex(bytes, at, high, args);
    else if (rex !== 0) bytes[at++] = rex;
    for (let next = 0; next < opcode.length; next++) bytes[at++] = opcode[next];

    const middle = (extension | (reg & 7)) << 3;
    if (extension === NONE) {
      bytes[at - 1] |= base & 7;
    } else if (!isMemory) {
      at = this.writeWithoutMemory(bytes, at, middle, base & 7);
    } else if (rm.base === Base.Symbol) {
      bytes[at] = middle | NO_BASE;
      const gotType = this.gotType === Elf.RexGotPcRelX && rex === 0 ? Elf.GotPcRelX : this.gotType;
      // The processor counts from the end of the instruction.
      const rest = 4 + suffix.length + (immediate === undefined ? 0 : immediate.size);
      at = writeRelocated(code, at + 1, typeOfMemory(rm.mode, gotType), rm, rest);
    } else {
      at = writeAddress(bytes, at, middle, base & 7, index, rm);
    }
    for (let next = 0; next < suffix.length; next++) bytes[at++] = suffix[next];
    code.length = immediate === undefined ? at : writeImmediate(code, at, immediate, args[immediate.position]);
  }

  private writeWithoutMemory(bytes: Uint8Array, at: number, middle: number, base: number): number {
    if (this.rmField === Field.Rm) {
      bytes[at] = 0xc0 | middle | base;
      return at + 1;
    }
    const isAbsolute = this.rmField === Field.None;
    bytes[at] = middle | (isAbsolute ? ESCAPE : 0x80 | base);
    if (!isAbsolute && base !== ESCAPE) return at + 1;
    bytes[at + 1] = (ESCAPE << 3) | (isAbsolute ? NO_BASE : base);
    return at + 2;
  }

  /** It holds the registers' bits inverted. The short form has no room for X, B, W or a map but the first. */
  private writeVex(bytes: Uint8Array, at: number, high: number, args: readonly Argument[]): number {
    const vvvv = this.vvvv === NONE ? 0 : NUMBERS[args[this.vvvv].id];
    const vex = this.vex ^ (high << 13) ^ (vvvv << 3);
    const isShort = (vex & 0x7f80) === 0x6100;
    bytes[at] = isShort ? 0xc5 : 0xc4;
    bytes[at + 1] = isShort ? ((vex >> 8) & 0x80) | (vex & 0x7f) : vex >> 8;
    if (!isShort) bytes[at + 2] = vex;
    return at + (isShort ? 2 : 3);
  }
}

function writeAddress(bytes: Uint8Array, start: number, middle: number, base: number, index: number, memory: Argument) {
  const { offset } = memory;
  const hasBase = memory.base === Base.Register;
  const size = !hasBase || (offset << 24) >> 24 !== offset ? 4 : offset !== 0 || base === NO_BASE ? 1 : 0;
  const mod = !hasBase || size === 0 ? 0 : size === 1 ? 0x40 : 0x80;
  let at = start;
  if (index === ESCAPE && base !== ESCAPE) {
    bytes[at++] = mod | middle | base;
  } else {
    const scale = index === ESCAPE ? 0 : 31 - Math.clz32(memory.mode);
    bytes[at++] = mod | middle | ESCAPE;
    bytes[at++] = (scale << 6) | ((index & 7) << 3) | (hasBase ? base : NO_BASE);
  }
  if (size === 4) writeWord(bytes, at, offset);
  else if (size === 1) bytes[at] = offset;
  return at + size;
}

function writeRelocated(
  code: CodeBuffer,
  at: number,
  type: number,
  { symbol, offset }: Argument,
  less: number,
): number {
  code.relocate(at, type, symbol, offset - less);
  writeWord(code.bytes, at, 0);
  return at + 4;
}

function writeImmediate(code: CodeBuffer, at: number, { field, size }: Operand, argument: Argument): number {
  const { offset, wide, mode } = argument;
  if (field === Field.Callee) return writeRelocated(code, at, typeOfCallee(mode, offset), argument, 4);
  if (field === Field.Distance) return writeRelocated(code, at, typeOfDistance(mode), argument, 0);
  const { bytes } = code;
  for (let index = 0; index < size && index < 4; index++) bytes[at + index] = offset >> (8 * index);
  if (size === 8) writeWord(bytes, at + 4, wide === undefined ? offset >> 31 : Number(BigInt.asIntN(32, wide >> 32n)));
  return at + size;
}

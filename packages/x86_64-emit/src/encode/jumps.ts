/** A jump's form is its short encoding, less the distance: `EB`, `74`, or `7A 02 74` to skip one on parity. */
import { type Jumps, writeWord } from '@placement/machine-ir';
import { Relocation } from '../syntax.js';
import { typeOfCallee } from './relocations.js';

export const JMP = 0xeb;

function sizeOf(form: number, isLong: boolean): number {
  const own = !isLong ? 2 : form === JMP ? 5 : 6;
  return form > 0xff ? own + 2 : own;
}

function isShort(form: number, distance: number): boolean {
  const rest = distance - sizeOf(form, false);
  return rest >= -128 && rest < 128;
}

function write(bytes: Uint8Array, start: number, form: number, distance: number, isLong: boolean): void {
  const rest = distance - sizeOf(form, isLong);
  if (isLong ? (rest | 0) !== rest : !isShort(form, distance))
    throw new RangeError(`a jump can't span ${distance} bytes`);
  const opcode = form & 0xff;
  let at = start;
  if (form > 0xff) {
    bytes[at++] = form >> 16;
    bytes[at++] = sizeOf(opcode, isLong);
  }
  if (!isLong) {
    bytes[at] = opcode;
    bytes[at + 1] = rest;
    return;
  }
  if (opcode !== JMP) bytes[at++] = 0x0f;
  bytes[at] = opcode === JMP ? 0xe9 : opcode + 0x10;
  writeWord(bytes, at + 1, rest);
}

export const JUMPS: Jumps = {
  sizeOf,
  isShort,
  write,
  writeRelocated(bytes, at, form, symbol, offset) {
    const size = sizeOf(form, true);
    write(bytes, at, form, size, true);
    return { at: at + size - 4, type: typeOfCallee(Relocation.None, offset), symbol, addend: offset - 4 };
  },
};

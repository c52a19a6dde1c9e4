/** Which of the psABI's relocations a symbol gets, as GNU as picks them. */
import { NONE } from '@placement/contracts';
import { Relocation } from '../syntax.js';

/** The psABI's `R_X86_64_*`. */
export enum Elf {
  Absolute64 = 1,
  Pc32 = 2,
  Plt32 = 4,
  GotPcRel = 9,
  Absolute32 = 10,
  DtpOff64 = 17,
  TlsGd = 19,
  TlsLd = 20,
  DtpOff32 = 21,
  GotTpOff = 22,
  TpOff32 = 23,
  Pc64 = 24,
  /** The linker may rewrite these instructions so that they pass the GOT by. */
  GotPcRelX = 41,
  RexGotPcRelX = 42,
}

/** For memory at a symbol, or `NONE`. `gotType` is what the instruction takes for an entry of the GOT. */
export function typeOfMemory(mode: Relocation, gotType: Elf): number {
  switch (mode) {
    case Relocation.None:
      return Elf.Pc32;
    case Relocation.Got:
      return gotType;
    case Relocation.ThreadOffset:
      return Elf.GotTpOff;
    case Relocation.GeneralDynamic:
      return Elf.TlsGd;
    case Relocation.LocalDynamic:
      return Elf.TlsLd;
    default:
      return NONE;
  }
}

/** For a call or a jump, or `NONE`. */
export function typeOfCallee(mode: Relocation, offset: number): number {
  if (mode === Relocation.None) return offset === 0 ? Elf.Plt32 : Elf.Pc32;
  return mode === Relocation.Plt ? Elf.Plt32 : NONE;
}

/** For a distance to thread-local data, or `NONE`. */
export function typeOfDistance(mode: Relocation): number {
  if (mode === Relocation.BlockDistance) return Elf.DtpOff32;
  return mode === Relocation.ThreadDistance ? Elf.TpOff32 : NONE;
}

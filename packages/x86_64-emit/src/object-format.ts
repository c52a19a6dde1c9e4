/** What the psABI says of objects. */
import { type ObjectFormat, Reference } from '@placement/elf';
import { ENCODER } from './encode/encoder.js';
import { Elf } from './encode/relocations.js';
import { RSP, XMM0 } from './registers.js';

const EM_X86_64 = 62;
/** Its column lies between those of the integer registers and the others. */
const RETURN_ADDRESS = 16;

export const OBJECT_FORMAT: ObjectFormat = {
  machine: EM_X86_64,
  encoder: ENCODER,
  instructionAlign: 1,
  address: { 4: Elf.Absolute32, 8: Elf.Absolute64 },
  distance: { 4: Elf.Pc32, 8: Elf.Pc64 },
  threadOffset: Elf.DtpOff64,
  referenceOf(type: Elf) {
    if (type === Elf.GotPcRel || type >= Elf.GotPcRelX) return Reference.TableEntry;
    return type >= Elf.DtpOff64 && type <= Elf.TpOff32 ? Reference.ThreadLocal : Reference.Address;
  },
  toLocal: (type: Elf) => (type === Elf.Plt32 ? Elf.Pc32 : type),
  settle(type: Elf, bytes, at, distance) {
    if ((type !== Elf.Pc32 && type !== Elf.Plt32) || (distance | 0) !== distance) return false;
    for (let index = 0; index < 4; index++) bytes[at + index] = distance >> (8 * index);
    return true;
  },
  dwarfNumberOf: (register) => (register < XMM0 ? register : register + 1),
  returnAddressColumn: RETURN_ADDRESS,
  // The CFA is 8 above the stack pointer, and the return address lies just below it.
  entryRules: [0x0c, RSP, 8, 0x80 + RETURN_ADDRESS, 1],
};

/** What the psABI says of objects. */
import { type ObjectFormat, Reference } from '@placement/elf';
import { ENCODER } from './encode/encoder.js';
import { Elf } from './encode/relocations.js';
import { dwarfNumberOf } from './registers.js';

const EM_AARCH64 = 183;
/** The relocations of thread-local data are numbered from here. */
const FIRST_THREAD_LOCAL = 512;
/** In bytes, either way. */
const CALL_REACH = 2 ** 27;
/** In DWARF's numbers. */
const LINK_COLUMN = 30;
const STACK_POINTER_COLUMN = 31;

export const OBJECT_FORMAT: ObjectFormat = {
  machine: EM_AARCH64,
  encoder: ENCODER,
  instructionAlign: 4,
  mappingSymbols: { code: '$x', data: '$d' },
  address: { 4: Elf.Abs32, 8: Elf.Abs64 },
  distance: { 4: Elf.Prel32, 8: Elf.Prel64 },
  referenceOf(type: Elf) {
    if (type >= FIRST_THREAD_LOCAL) return Reference.ThreadLocal;
    return type === Elf.AdrGotPage || type === Elf.Ld64GotLo12Nc ? Reference.TableEntry : Reference.Address;
  },
  toLocal: (type) => type,
  settle(type: Elf, bytes, at, distance) {
    // The linker makes a veneer for a call that doesn't reach.
    if ((type !== Elf.Call26 && type !== Elf.Jump26) || distance % 4 !== 0 || Math.abs(distance) >= CALL_REACH)
      return false;
    const field = (distance >> 2) & 0x3ff_ffff;
    for (let index = 0; index < 4; index++) bytes[at + index] |= field >> (8 * index);
    return true;
  },
  dwarfNumberOf,
  returnAddressColumn: LINK_COLUMN,
  // The CFA is the stack pointer.
  entryRules: [0x0c, STACK_POINTER_COLUMN, 0],
};

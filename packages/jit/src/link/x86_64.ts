import { ABSOLUTE_64, type Architecture, relative32, RELATIVE_64 } from './architecture.js';

/** The psABI's `R_X86_64_*`. */
const [R_64, PC32, PLT32, GOTPCREL, PC64, GOTPCRELX, REX_GOTPCRELX] = [1, 2, 4, 9, 24, 41, 42];

export const X86_64: Architecture = {
  rules: {
    [R_64]: ABSOLUTE_64,
    [PC32]: relative32('symbol'),
    [PLT32]: relative32('callee'),
    [GOTPCREL]: relative32('entry'),
    [PC64]: RELATIVE_64,
    [GOTPCRELX]: relative32('entry'),
    [REX_GOTPCRELX]: relative32('entry'),
  },
  // jmp *entry(%rip); int3; int3
  stub: { bytes: [0xff, 0x25, 0, 0, 0, 0, 0xcc, 0xcc], fields: [{ offset: 2, type: GOTPCREL, addend: -4 }] },
};

/** NEON's rows that move lanes about, or set them to constants. */
import { Constraint } from '@placement/contracts';
import { family, GIVEN, opcode, reads, writes } from '@placement/machine-ir';
import { familyOfTwo } from '../forms.js';
import { W, X } from '../operands.js';
import { type Lanes, whole } from './lanes.js';

const general = (bits: number) => (bits === 64 ? X : W);

export const DUP = family(({ bits, size, q, view }: Lanes) =>
  opcode('dup {0}, {1}', [writes(view), reads(general(bits))], {
    encoding: `Vd,Rn = 0 ${q} 0 01110000 5:${1 << size} 0 0001 1 Rn Rd`,
  }),
);
export const DUP_LANE = family(({ bits, q, view, element }: Lanes) =>
  opcode('dup {0}, {1}[{2}]', [writes(view), reads(element), GIVEN], {
    encoding: `Vd,Vn,lane${bits} = 0 ${q} 0 01110000 imm5 0 0000 1 Rn Rd`,
  }),
);

// These are keyed by the bits in a lane.
export const LANE_TO_FLOAT = family((bits: number) =>
  opcode('mov {0}, {1}[{2}]', [writes(whole(bits).scalar), reads(whole(bits).element), GIVEN], {
    encoding: `Vd,Vn,lane${bits} = 01 0 11110000 imm5 0 0000 1 Rn Rd`,
  }),
);
export const UMOV = family((bits: number) =>
  opcode('umov {0}, {1}[{2}]', [writes(general(bits)), reads(whole(bits).element), GIVEN], {
    encoding: `Rd,Vn,lane${bits} = 0 ${Number(bits === 64)} 0 01110000 imm5 0 0111 1 Rn Rd`,
  }),
);
/** To 32 bits. */
export const SMOV = family((bits: number) =>
  opcode('smov {0}, {1}[{2}]', [writes(W), reads(whole(bits).element), GIVEN], {
    encoding: `Rd,Vn,lane${bits} = 0 0 0 01110000 imm5 0 0101 1 Rn Rd`,
  }),
);
const updated = (bits: number) => [writes(whole(bits).element, Constraint.Tied, 1), reads(whole(bits).view), GIVEN];
export const INS = family((bits: number) =>
  opcode('ins {0}[{2}], {3}', [...updated(bits), reads(general(bits))], {
    encoding: `Vd,lane${bits},Rn = 0 1 0 01110000 imm5 0 0011 1 Rn Rd`,
  }),
);
export const INS_LANE = family((bits: number) =>
  opcode('ins {0}[{2}], {3}[{4}]', [...updated(bits), reads(whole(bits).element), GIVEN], {
    encoding: `Vd,lane${bits},Vn,from${bits} = 0 1 1 01110000 imm5 0 imm4 1 Rn Rd`,
  }),
);

/** Its lanes are bytes. */
export const EXT = family(({ q, view }: Lanes) =>
  opcode('ext {0}, {1}, {2}, #{3}', [writes(view), reads(view), reads(view), GIVEN], {
    encoding: `Vd,Vn,Vm,${q === 1 ? 'imm4' : 'imm3ext'} = 0 ${q} 101110 00 0 Rm 0 imm4 0 Rn Rd`,
  }),
);

const immediateBits = (q: number, op: number, mode: number) => `0 ${q} ${op} 0111100000 abc 4:${mode} 01 defgh Rd`;

/** Each lane gets a byte that is shifted left by so many bits, or the inverse of that. */
export const MOVE_BYTE = family((mnemonic: 'movi' | 'mvni') =>
  familyOfTwo(({ bits, q, view }: Lanes, shift: number) => {
    const mode = bits === 8 ? 0b1110 : (bits === 16 ? 0b1000 : 0) | (shift >> 2);
    return opcode(`${mnemonic} {0}, #{1}${shift === 0 ? '' : `, lsl #${shift}`}`, [writes(view), GIVEN], {
      encoding: `Vd,imm8 = ${immediateBits(q, Number(mnemonic === 'mvni'), mode)}`,
    });
  }),
);
/** Each byte of its 64 bits is all ones or all zeros. */
export const MOVE_MASK = family(({ q, view, scalar }: Lanes) =>
  opcode('movi {0}, #{1}', [writes(q === 1 ? view : scalar), GIVEN], {
    encoding: `Vd,bytemask = ${immediateBits(q, 1, 0b1110)}`,
  }),
);
/** Keyed by the eight bits that stand for the float: its sign, three of its exponent, and four of its fraction. */
export const MOVE_FLOAT = familyOfTwo(({ bits, q, view }: Lanes, byte: number) => {
  const value = (byte & 128 ? -1 : 1) * (1 + (byte & 15) / 16) * 2 ** ((((byte >> 4) & 7) ^ 4) - 3);
  return opcode(`fmov {0}, #${value.toFixed(7)}`, [writes(view)], {
    encoding: `Vd = 0 ${q} ${Number(bits === 64)} 0111100000 3:${byte >> 5} 1111 01 5:${byte & 31} Rd`,
  });
});

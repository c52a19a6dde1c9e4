/**
 * The x87's instructions. Its stack is in no row: each instruction of the Problem leaves that empty, but
 * for results on their way from a return to just after the call. No edit touches it.
 */
import { Constraint } from '@placement/contracts';
import { family, Flags, opcode, reads, writes } from '@placement/machine-ir';
import { bytes } from './syntax.js';

const suffixOf = (size: number): string => (size === 4 ? 's' : size === 8 ? 'l' : 't');

/** By the bytes of the float in memory: 4, 8 or 10. */
export const FLD = family((size: number) => opcode(`fld${suffixOf(size)} {0}`, [reads(bytes(size), Constraint.Stack)]));
export const FSTP = family((size: number) =>
  opcode(`fstp${suffixOf(size)} {0}`, [writes(bytes(size), Constraint.Stack)]),
);
export const FILD = opcode('fildll {0}', [reads(bytes(8), Constraint.Stack)]);
export const FISTP = opcode('fistpll {0}', [writes(bytes(8), Constraint.Stack)]);
export const [FLDZ, FLD1, FCHS, FABS, FSQRT] = ['fldz', 'fld1', 'fchs', 'fabs', 'fsqrt'].map((name) => opcode(name));
export const DISCARD = opcode('fstp %st(0)');
/** The right input is on top. AT&T syntax has the names of these and of their reverses exchanged. */
export const [FADDP, FSUBP, FMULP, FDIVP] = ['faddp', 'fsubrp', 'fmulp', 'fdivrp'].map((name) =>
  opcode(`${name} %st,%st(1)`),
);
/** The left input is on top, and the right one stays. */
export const [FUCOMIP, FCOMIP] = ['fucomip', 'fcomip'].map((name) =>
  opcode(`${name} %st(1),%st`, [], { flags: Flags.Written }),
);

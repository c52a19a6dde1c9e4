/**
 * The x87's instructions. Its stack is in no row: each instruction of the Problem leaves that empty, but
 * for results on their way from a return to just after the call. No edit touches it.
 */
import { Constraint } from '@placement/contracts';
import { family, reads, writes } from '@placement/machine-ir';
import { row, SETS_FLAGS } from './forms.js';
import { bytes } from '../syntax.js';

const loaded = (size: number) => [reads(bytes(size), Constraint.Stack)];
const stored = (size: number) => [writes(bytes(size), Constraint.Stack)];

/** By the bytes of the float in memory: 4, 8 or 10. */
export const FLD = family((size: number) => {
  const [suffix, opcode] = size === 4 ? ['s', 'D9 /0'] : size === 8 ? ['l', 'DD /0'] : ['t', 'DB /5'];
  return row(`fld${suffix} {0}`, `m = ${opcode}`, loaded(size));
});
export const FSTP = family((size: number) => {
  const [suffix, opcode] = size === 4 ? ['s', 'D9 /3'] : size === 8 ? ['l', 'DD /3'] : ['t', 'DB /7'];
  return row(`fstp${suffix} {0}`, `m = ${opcode}`, stored(size));
});
export const FILD = row('fildll {0}', 'm = DF /5', loaded(8));
export const FISTP = row('fistpll {0}', 'm = DF /7', stored(8));
export const FLDZ = row('fldz', 'D9 EE');
export const FLD1 = row('fld1', 'D9 E8');
export const FCHS = row('fchs', 'D9 E0');
export const FABS = row('fabs', 'D9 E1');
export const FSQRT = row('fsqrt', 'D9 FA');
export const DISCARD = row('fstp %st(0)', 'DD D8');
// The right input is on top. AT&T syntax has the names of these and of their reverses exchanged.
export const FADDP = row('faddp %st,%st(1)', 'DE C1');
export const FSUBP = row('fsubrp %st,%st(1)', 'DE E9');
export const FMULP = row('fmulp %st,%st(1)', 'DE C9');
export const FDIVP = row('fdivrp %st,%st(1)', 'DE F9');
// The left input is on top, and the right one stays.
export const FUCOMIP = row('fucomip %st(1),%st', 'DF E9', [], SETS_FLAGS);
export const FCOMIP = row('fcomip %st(1),%st', 'DF F1', [], SETS_FLAGS);

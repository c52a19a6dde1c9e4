/** The rows that compute on one float, and the few on vectors that scalar code needs. */
import { family, Flags, GIVEN, Meaning, type Opcode, reads, type View, writes } from '@placement/machine-ir';
import { MOV } from './computing.js';
import { alike, converting, familyOfTwo, isGeneral, listed, resultAndInputs, row } from './forms.js';
import { B, D, Q, S, V16, V8 } from './operands.js';

const SETS_FLAGS = { flags: Flags.Written };
const comparing = (mnemonic: string, signals: string) =>
  family((view: View) => {
    const encoding = `Vn,Vm = 000 11110 ftype 1 Rm 00 1000 Rn ${signals} 0000`;
    return row(`${mnemonic} {0}, {1}`, encoding, [reads(view), reads(view)], SETS_FLAGS);
  });
export const FCMP = comparing('fcmp', '0');
export const FCMPE = comparing('fcmpe', '1');
export const FCMP_ZERO = family((view: View) =>
  row('fcmp {0}, #0.0', 'Vn = 000 11110 ftype 1 00000 00 1000 Rn 01000', [reads(view)], SETS_FLAGS),
);

const oneSource = (operation: string) => `Vd,Vn = 000 11110 ftype 1 ${operation} 10000 Rn Rd`;
/** `operation` is the bits rmode and opcode. */
const fromInteger = (operation: string) => `Vd,Rn = sf 00 11110 ftype 1 ${operation} 000000 Rn Rd`;
const toInteger = (operation: string) => `Rd,Vn = sf 00 11110 ftype 1 ${operation} 000000 Rn Rd`;

export const FMOV = familyOfTwo((result: View, input: View) => {
  const within = oneSource('000000');
  const encoding = isGeneral(result) ? toInteger('00 110') : isGeneral(input) ? fromInteger('00 111') : within;
  return listed('fmov', [writes(result), reads(input)], { encoding, meaning: Meaning.Move });
});
/** The row that copies a register of this view to another. */
export function moveOf(view: View): Opcode {
  if (view === D || view === S) return FMOV(view, view);
  return MOV(view === Q ? V16 : view);
}
/** Each of its 256 values has at most seven decimals. */
export const FMOV_VALUE = familyOfTwo((view: View, value: number) => {
  const exponent = Math.floor(Math.log2(Math.abs(value)));
  const bits = `1:${value < 0 ? 1 : 0} 3:${exponent - 1} 4:${Math.abs(value) * 2 ** (4 - exponent) - 16}`;
  return row(`fmov {0}, #${value.toFixed(7)}`, `Vd = 000 11110 ftype 1 ${bits} 100 00000 Rd`, [writes(view)]);
});
/** Of a double, or of each of sixteen bytes. */
export const MOVI = family((view: View) => {
  const [operand, start] = view === D ? ['bytemask', '0 0 1'] : ['imm8', '0 1 0'];
  return listed('movi', [writes(view), GIVEN], {
    encoding: `Vd,${operand} = ${start} 0111100000 abc 1110 01 defgh Rd`,
  });
});

const binary = (mnemonic: string, operation: string) =>
  alike(mnemonic, `Vd,Vn,Vm = 000 11110 ftype 1 Rm ${operation} 10 Rn Rd`, 2);
export const FMUL = binary('fmul', '0000');
export const FDIV = binary('fdiv', '0001');
export const FADD = binary('fadd', '0010');
export const FSUB = binary('fsub', '0011');
export const FMAX = binary('fmax', '0100');
export const FMIN = binary('fmin', '0101');
export const FMAXNM = binary('fmaxnm', '0110');
export const FMINNM = binary('fminnm', '0111');
export const FMADD = alike('fmadd', 'Vd,Vn,Vm,Va = 000 11111 ftype 0 Rm 0 Ra Rn Rd', 3);

const unary = (mnemonic: string, operation: string) => alike(mnemonic, oneSource(operation), 1);
export const FABS = unary('fabs', '000001');
export const FNEG = unary('fneg', '000010');
export const FSQRT = unary('fsqrt', '000011');
export const FRINTN = unary('frintn', '001000');
export const FRINTP = unary('frintp', '001001');
export const FRINTM = unary('frintm', '001010');
export const FRINTZ = unary('frintz', '001011');
export const FRINTA = unary('frinta', '001100');
export const FRINTX = unary('frintx', '001110');
export const FRINTI = unary('frinti', '001111');

export const FCVT = converting('fcvt', oneSource('0001 ftype0'));
export const SCVTF = converting('scvtf', fromInteger('00 010'));
export const UCVTF = converting('ucvtf', fromInteger('00 011'));
export const FCVTAS = converting('fcvtas', toInteger('00 100'));
export const FCVTZS = converting('fcvtzs', toInteger('11 000'));
export const FCVTZU = converting('fcvtzu', toInteger('11 001'));

export const CNT = listed('cnt', resultAndInputs(V8, 1), { encoding: 'Vd,Vn = 0 0 0 01110 00 10000 00101 10 Rn Rd' });
export const ADDV = listed('addv', [writes(B), reads(V8)], { encoding: 'Vd,Vn = 0 0 0 01110 00 11000 11011 10 Rn Rd' });

/** The rows that compute in registers. */
import {
  family,
  Flags,
  GIVEN,
  Meaning,
  type Opcode,
  opcode,
  reads,
  updates,
  type View,
  writes,
} from '@placement/machine-ir';
import {
  alike,
  converting,
  eachAlike,
  familyOfTwo,
  listed,
  modifiable,
  multiplying,
  resultAndInputs,
} from './forms.js';
import { B, D, Q, S, V16, V8, X } from './operands.js';

const binary = (view: View) => resultAndInputs(view, 1);
const unary = (view: View) => [writes(view)];
const tested = (view: View) => [reads(view)];

export const MOV = family((view: View) => listed('mov', binary(view), { meaning: Meaning.Move }));
/** `movz` is given the zero register as the input that `movk` keeps the rest of. */
const inserting = (mnemonic: string) =>
  family((view: View) =>
    opcode(`${mnemonic} {0}, #{2}, lsl #{3}`, [...binary(view), GIVEN, GIVEN], { meaning: Meaning.Insert }),
  );
export const MOVZ = inserting('movz');
export const MOVK = inserting('movk');
export const MOVN = family((view: View) => opcode('movn {0}, #{1}, lsl #{2}', [writes(view), GIVEN, GIVEN]));
/** The symbol's relocation says which bits they set. */
export const MOVZ_SYMBOL = opcode('movz {0}, #{1}', [writes(X), GIVEN]);
export const MOVK_SYMBOL = opcode('movk {0}, #{1}', [updates(X), GIVEN]);
export const ADRP = opcode('adrp {0}, {1}', [writes(X), GIVEN]);
export const ADD_SYMBOL = opcode('add {0}, {1}, {2}', [...binary(X), GIVEN]);
/** No instruction: once the offset is known, the finisher makes it a `mov`, or one or two of `add` or `sub`. */
export const ADDRESS = opcode('add {0}, {1}', [writes(X), GIVEN], { meaning: Meaning.Address });

export const ADD = modifiable('add', binary, { meaning: Meaning.Add });
export const SUB = modifiable('sub', binary, { meaning: Meaning.Subtract });
export const NEG = modifiable('neg', unary);
export const MUL = multiplying('mul', false);
export const MADD = multiplying('madd', true);
export const MSUB = multiplying('msub', true);
export const [SMULH, UMULH, SDIV, UDIV] = eachAlike('smulh umulh sdiv udiv', 2);

export const AND = modifiable('and', binary, { meaning: Meaning.And });
export const [ORR, EOR, BIC, ORN, EON] = ['orr', 'eor', 'bic', 'orn', 'eon'].map((name) => modifiable(name, binary));
export const MVN = modifiable('mvn', unary);

/** A count is a register or an immediate. */
export const [LSL, LSR, ASR, ROR] = eachAlike('lsl lsr asr ror', 2);
export const EXTR = alike('extr', 2, 1);
export const [UBFX, SBFX, UBFIZ, SBFIZ] = eachAlike('ubfx sbfx ubfiz sbfiz', 1, 2);
export const BFI = listed('bfi', [updates(X), reads(X), GIVEN, GIVEN]);
export const [CLZ, RBIT, REV] = eachAlike('clz rbit rev', 1);

export const CMP = modifiable('cmp', tested, { flags: Flags.Written, meaning: Meaning.Compare });
export const CMN = modifiable('cmn', tested, { flags: Flags.Written });
export const TST = modifiable('tst', tested, { flags: Flags.Written });
const comparing = (mnemonic: string) =>
  family((view: View) => listed(mnemonic, [reads(view), reads(view)], { flags: Flags.Written }));
export const FCMP = comparing('fcmp');
export const FCMPE = comparing('fcmpe');
export const FCMP_ZERO = family((view: View) => opcode('fcmp {0}, #0.0', tested(view), { flags: Flags.Written }));

export const FMOV = converting('fmov', Meaning.Move);
/** The row that copies a register of this view to another. */
export function moveOf(view: View): Opcode {
  if (view === D || view === S) return FMOV(view, view);
  return MOV(view === Q ? V16 : view);
}
/** Each of its 256 values has at most seven decimals. */
export const FMOV_VALUE = familyOfTwo((view: View, value: number) =>
  opcode(`fmov {0}, #${value.toFixed(7)}`, unary(view)),
);
export const MOVI = alike('movi', 0, 1);
export const [FADD, FSUB, FMUL, FDIV] = eachAlike('fadd fsub fmul fdiv', 2);
export const FMADD = alike('fmadd', 3);
export const [FMIN, FMAX, FMINNM, FMAXNM] = eachAlike('fmin fmax fminnm fmaxnm', 2);
export const [FNEG, FABS, FSQRT] = eachAlike('fneg fabs fsqrt', 1);
export const [FRINTA, FRINTI, FRINTM, FRINTN] = eachAlike('frinta frinti frintm frintn', 1);
export const [FRINTP, FRINTX, FRINTZ] = eachAlike('frintp frintx frintz', 1);
export const [FCVT, SCVTF, UCVTF] = ['fcvt', 'scvtf', 'ucvtf'].map((name) => converting(name));
export const [FCVTAS, FCVTZS, FCVTZU] = ['fcvtas', 'fcvtzs', 'fcvtzu'].map((name) => converting(name));
export const CNT = listed('cnt', binary(V8));
export const ADDV = listed('addv', [writes(B), reads(V8)]);

export const MRS = family((name: string) => opcode(`mrs {0}, ${name}`, unary(X)));
export const WRITE_FPCR = opcode('msr fpcr, {0}', tested(X));

/** The rows that compute in registers. */
import { family, Flags, GIVEN, Meaning, opcode, reads, updates, type View, writes } from '@placement/machine-ir';
import { alike, converting, familyOfTwo, listed, modifiable, multiplying, resultAndInputs } from './forms.js';
import { B, V8, X } from './operands.js';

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
export const SMULH = alike('smulh', 2);
export const UMULH = alike('umulh', 2);
export const SDIV = alike('sdiv', 2);
export const UDIV = alike('udiv', 2);

export const AND = modifiable('and', binary, { meaning: Meaning.And });
export const ORR = modifiable('orr', binary);
export const EOR = modifiable('eor', binary);
export const BIC = modifiable('bic', binary);
export const ORN = modifiable('orn', binary);
export const EON = modifiable('eon', binary);
export const MVN = modifiable('mvn', unary);

/** A count is a register or an immediate. */
export const LSL = alike('lsl', 2);
export const LSR = alike('lsr', 2);
export const ASR = alike('asr', 2);
export const ROR = alike('ror', 2);
export const EXTR = alike('extr', 2, 1);
export const UBFX = alike('ubfx', 1, 2);
export const SBFX = alike('sbfx', 1, 2);
export const UBFIZ = alike('ubfiz', 1, 2);
export const SBFIZ = alike('sbfiz', 1, 2);
export const BFI = listed('bfi', [updates(X), reads(X), GIVEN, GIVEN]);
export const CLZ = alike('clz', 1);
export const RBIT = alike('rbit', 1);
export const REV = alike('rev', 1);

export const CMP = modifiable('cmp', tested, { flags: Flags.Written, meaning: Meaning.Compare });
export const CMN = modifiable('cmn', tested, { flags: Flags.Written });
export const TST = modifiable('tst', tested, { flags: Flags.Written });
const comparing = (mnemonic: string) =>
  family((view: View) => listed(mnemonic, [reads(view), reads(view)], { flags: Flags.Written }));
export const FCMP = comparing('fcmp');
export const FCMPE = comparing('fcmpe');
export const FCMP_ZERO = family((view: View) => opcode('fcmp {0}, #0.0', tested(view), { flags: Flags.Written }));

export const FMOV = converting('fmov', Meaning.Move);
/** Each of its 256 values has at most seven decimals. */
export const FMOV_VALUE = familyOfTwo((view: View, value: number) =>
  opcode(`fmov {0}, #${value.toFixed(7)}`, unary(view)),
);
export const MOVI = alike('movi', 0, 1);
export const FADD = alike('fadd', 2);
export const FSUB = alike('fsub', 2);
export const FMUL = alike('fmul', 2);
export const FDIV = alike('fdiv', 2);
export const FMADD = alike('fmadd', 3);
export const FMIN = alike('fmin', 2);
export const FMAX = alike('fmax', 2);
export const FMINNM = alike('fminnm', 2);
export const FMAXNM = alike('fmaxnm', 2);
export const FNEG = alike('fneg', 1);
export const FABS = alike('fabs', 1);
export const FSQRT = alike('fsqrt', 1);
export const FRINTA = alike('frinta', 1);
export const FRINTI = alike('frinti', 1);
export const FRINTM = alike('frintm', 1);
export const FRINTN = alike('frintn', 1);
export const FRINTP = alike('frintp', 1);
export const FRINTX = alike('frintx', 1);
export const FRINTZ = alike('frintz', 1);
export const FCVT = converting('fcvt');
export const FCVTAS = converting('fcvtas');
export const FCVTZS = converting('fcvtzs');
export const FCVTZU = converting('fcvtzu');
export const SCVTF = converting('scvtf');
export const UCVTF = converting('ucvtf');
export const CNT = listed('cnt', binary(V8));
export const ADDV = listed('addv', [writes(B), reads(V8)]);

export const READ_THREAD_POINTER = opcode('mrs {0}, tpidr_el0', unary(X));
export const READ_FPCR = opcode('mrs {0}, fpcr', unary(X));
export const WRITE_FPCR = opcode('msr fpcr, {0}', tested(X));

/** The rows that compute in general registers. Their encodings are in the notation of docs/project/encoding.md. */
import { family, Flags, GIVEN, Meaning, opcode, reads, updates, type View, writes } from '@placement/machine-ir';
import { alike, arithmetic, isGeneral, listed, logical, multiplying, Naming, resultAndInputs, row } from './forms.js';
import { X } from './operands.js';

const binary = (view: View) => resultAndInputs(view, 1);

const GENERAL_MOVE = [
  'Rd,Rm = sf 01 01010 00 0 Rm 000000 11111 Rd',
  'Rd,wide = sf 10 100101 hw imm16 Rd',
  'Rd,~wide = sf 00 100101 hw imm16 Rd',
  'Rd/SP,bitmask = sf 01 100100 N immr imms 11111 Rd',
  'Rd/SP,Rn/SP = sf 00 100010 0 12:0 Rn Rd',
].join(' | ');
export const MOV = family((view: View) => {
  const encoding = isGeneral(view) ? GENERAL_MOVE : `Vd,Vn&Vm = 0 1:${view.size >> 4} 0 01110 10 1 Rm 00011 1 Rn Rd`;
  return listed('mov', binary(view), { encoding, meaning: Meaning.Move });
});
/** `movz` is given the zero register as the input that `movk` keeps the rest of. */
const inserting = (mnemonic: string, encoding: string) =>
  family((view: View) =>
    row(`${mnemonic} {0}, #{2}, lsl #{3}`, encoding, [...binary(view), GIVEN, GIVEN], { meaning: Meaning.Insert }),
  );
export const MOVZ = inserting('movz', 'Rd,imm16,hw = sf 10 100101 hw imm16 Rd');
export const MOVK = inserting('movk', 'Rd,imm16,hw = sf 11 100101 hw imm16 Rd');
export const MOVN = family((view: View) =>
  row('movn {0}, #{1}, lsl #{2}', 'Rd,imm16,hw = sf 00 100101 hw imm16 Rd', [writes(view), GIVEN, GIVEN]),
);
/** The symbol's relocation says which bits they set. */
export const MOVZ_SYMBOL = row('movz {0}, #{1}', 'Rd,tprel_g1 = 1 10 100101 01 imm16 Rd', [writes(X), GIVEN]);
export const MOVK_SYMBOL = row('movk {0}, #{1}', 'Rd,tprel_g0 = 1 11 100101 00 imm16 Rd', [updates(X), GIVEN]);
export const ADRP = row('adrp {0}, {1}', 'Rd,page = 1 immlo 10000 immhi Rd', [writes(X), GIVEN]);
export const ADD_SYMBOL = row('add {0}, {1}, {2}', 'Rd/SP,Rn/SP,lo12 = 1 00 100010 0 imm12 Rn Rd', [
  ...binary(X),
  GIVEN,
]);
/** No instruction: once the offset is known, the finisher makes it a `mov`, or one or two of `add` or `sub`. */
export const ADDRESS = opcode('add {0}, {1}', [writes(X), GIVEN], { meaning: Meaning.Address });

export const ADD = arithmetic('add', '00', Naming.Both, { meaning: Meaning.Add });
export const SUB = arithmetic('sub', '10', Naming.Both, { meaning: Meaning.Subtract });
export const NEG = arithmetic('neg', '10', Naming.Result);
export const MUL = multiplying('mul', '0', false);
export const MADD = multiplying('madd', '0', true);
export const MSUB = multiplying('msub', '1', true);
export const SMULH = alike('smulh', 'Rd,Rn,Rm = 1 00 11011 010 Rm 0 11111 Rn Rd', 2);
export const UMULH = alike('umulh', 'Rd,Rn,Rm = 1 00 11011 110 Rm 0 11111 Rn Rd', 2);
export const SDIV = alike('sdiv', 'Rd,Rn,Rm = sf 00 11010110 Rm 000011 Rn Rd', 2);
export const UDIV = alike('udiv', 'Rd,Rn,Rm = sf 00 11010110 Rm 000010 Rn Rd', 2);

export const AND = logical('and', '00', false, Naming.Both, { meaning: Meaning.And });
export const ORR = logical('orr', '01', false, Naming.Both);
export const EOR = logical('eor', '10', false, Naming.Both);
export const BIC = logical('bic', '00', true, Naming.Both);
export const ORN = logical('orn', '01', true, Naming.Both);
export const EON = logical('eon', '10', true, Naming.Both);
export const MVN = logical('mvn', '01', true, Naming.Result);

/** A count is a register or an immediate. */
const shift = (mnemonic: string, kind: string, byImmediate: string) =>
  alike(mnemonic, `${byImmediate} | Rd,Rn,Rm = sf 00 11010110 Rm 0010 ${kind} Rn Rd`, 2);
export const LSL = shift('lsl', '00', 'Rd,Rn,lsl = sf 10 100110 sf immr imms Rn Rd');
export const LSR = shift('lsr', '01', 'Rd,Rn,immr = sf 10 100110 sf immr sf 11111 Rn Rd');
export const ASR = shift('asr', '10', 'Rd,Rn,immr = sf 00 100110 sf immr sf 11111 Rn Rd');
export const ROR = shift('ror', '11', 'Rd,Rn&Rm,imm6 = sf 00 100111 sf 0 Rm imms Rn Rd');
export const EXTR = alike('extr', 'Rd,Rn,Rm,imm6 = sf 00 100111 sf 0 Rm imms Rn Rd', 2, 1);
export const UBFX = alike('ubfx', 'Rd,Rn,immr,extracted = sf 10 100110 sf immr imms Rn Rd', 1, 2);
export const SBFX = alike('sbfx', 'Rd,Rn,immr,extracted = sf 00 100110 sf immr imms Rn Rd', 1, 2);
export const UBFIZ = alike('ubfiz', 'Rd,Rn,-immr,inserted = sf 10 100110 sf immr imms Rn Rd', 1, 2);
export const SBFIZ = alike('sbfiz', 'Rd,Rn,-immr,inserted = sf 00 100110 sf immr imms Rn Rd', 1, 2);
export const BFI = listed('bfi', [updates(X), reads(X), GIVEN, GIVEN], {
  encoding: 'Rd,Rn,-immr,inserted = sf 01 100110 sf immr imms Rn Rd',
});
export const CLZ = alike('clz', 'Rd,Rn = sf 10 11010110 00000 000100 Rn Rd', 1);
export const RBIT = alike('rbit', 'Rd,Rn = sf 10 11010110 00000 000000 Rn Rd', 1);
export const REV = alike('rev', 'Rd,Rn = sf 10 11010110 00000 00001 sf Rn Rd', 1);

export const CMP = arithmetic('cmp', '11', Naming.Input, { flags: Flags.Written, meaning: Meaning.Compare });
export const CMN = arithmetic('cmn', '01', Naming.Input, { flags: Flags.Written });
export const TST = logical('tst', '11', false, Naming.Input, { flags: Flags.Written });

/** Those that may lead to a thread's data, and `fpcr`, by the numbers op0, op1, CRn, CRm and op2. */
const SYSTEM_REGISTERS: Partial<Record<string, string>> = {
  ...{ fpcr: 's3_3_c4_c4_0', sp_el0: 's3_0_c4_c1_0', tpidr_el0: 's3_3_c13_c0_2', tpidrro_el0: 's3_3_c13_c0_3' },
  ...{ tpidr_el1: 's3_0_c13_c0_4', tpidr_el2: 's3_4_c13_c0_2', tpidr_el3: 's3_6_c13_c0_2' },
};

/** Any other must be named by its numbers, or has no encoding. `loads` is the bit L. */
function systemEncoding(name: string, loads: string): string | undefined {
  const given = name.toLowerCase();
  const numbers = /^s([23])_([0-7])_c(\d+)_c(\d+)_([0-7])$/.exec(SYSTEM_REGISTERS[given] ?? given);
  if (numbers === null) return undefined;
  const [, op0, op1, crn, crm, op2] = numbers;
  return `Rt = 1101010100 ${loads} 2:${op0} 3:${op1} 4:${crn} 4:${crm} 3:${op2} Rt`;
}

export const MRS = family((name: string) =>
  opcode(`mrs {0}, ${name}`, [writes(X)], { encoding: systemEncoding(name, '1') }),
);
export const WRITE_FPCR = opcode('msr fpcr, {0}', [reads(X)], { encoding: systemEncoding('fpcr', '0') });

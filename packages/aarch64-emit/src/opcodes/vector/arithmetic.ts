/**
 * NEON's rows that compute, in the manual's groups. Each mnemonic has its fields `U`, `size` and `opcode`, where `ss`
 * stands for the size of an integer lane, `s` for that of a float, and `w` for that of the wider of two floats.
 */
import { Constraint } from '@placement/contracts';
import { GIVEN, type Opcode, opcode, reads, type View, writes } from '@placement/machine-ir';
import { familyOfTwo } from '../forms.js';
import { half, type Lanes, whole } from './lanes.js';

export interface VectorRows<Mnemonic extends string> {
  (mnemonic: Mnemonic, lanes: Lanes): Opcode;
  readonly table: Record<Mnemonic, string>;
}

/** The bits that follow `0 Q U`. */
type Diagram = (size: string, code: string) => string;

const THREE_SAME: Diagram = (size, code) => `01110 ${size} 1 Rm ${code} 1 Rn Rd`;
const THREE_DIFFERENT: Diagram = (size, code) => `01110 ${size} 1 Rm ${code} 00 Rn Rd`;
const TWO_REGISTERS: Diagram = (size, code) => `01110 ${size} 10000 ${code} 10 Rn Rd`;
const ACROSS_LANES: Diagram = (size, code) => `01110 ${size} 11000 ${code} 10 Rn Rd`;
const PERMUTE: Diagram = (size, code) => `01110 ${size} 0 Rm 0 ${code} 10 Rn Rd`;
const SHIFT: Diagram = (_, code) => `011110 immh immb ${code} 1 Rn Rd`;

/** A `narrow` register has the row's own lanes. The others have lanes twice as wide, or one lane alone. */
type Register = 'narrow' | 'wide' | 'paired' | 'scalar' | 'wideScalar';

interface Shape {
  /** The result, and then the inputs. */
  readonly registers: readonly Register[];
  /** The result is an input too, which a selector gives before the others. */
  readonly updates?: boolean;
  readonly last?: 'left' | 'right' | '#0' | '#0.0';
}

function viewOf(register: Register, { bits, q, view, scalar }: Lanes): View {
  if (register === 'narrow' || register === 'scalar') return register === 'narrow' ? view : scalar;
  const doubled = register === 'paired' ? half(bits * 2, q === 1) : whole(bits * 2);
  return register === 'wideScalar' ? doubled.scalar : doubled.view;
}

function rowOf(diagram: Diagram, shape: Shape, mnemonic: string, fields: string, lanes: Lanes): Opcode {
  const { registers, last } = shape;
  const isHigh = lanes.q === 1 && registers.includes('wide');
  const [result, ...inputs] = registers.map((register) => viewOf(register, lanes));
  // What narrows into the high half keeps the low one.
  const isTied = shape.updates === true || (isHigh && registers[0] === 'narrow');
  const parameters = isTied ? [writes(result, Constraint.Tied, 1), reads(result)] : [writes(result)];
  const holes = ['{0}', ...inputs.map((view) => `{${parameters.push(reads(view)) - 1}}`)];
  const operands = ['Vd', 'Vn', 'Vm'].slice(0, holes.length);
  if (last === 'left' || last === 'right') {
    holes.push(`#{${parameters.push(GIVEN) - 1}}`);
    operands.push(`${last}${lanes.bits}`);
  } else if (last !== undefined) holes.push(last);
  const [u, size, code] = fields.split(' ');
  const sized =
    size === 'ss' ? `2:${lanes.size}` : size.replace('s', `${lanes.size & 1}`).replace('w', `${lanes.size >> 1}`);
  const encoding = `${operands.join()} = 0 ${lanes.q} ${u} ${diagram(sized, code)}`;
  return opcode(`${mnemonic}${isHigh ? '2' : ''} ${holes.join(', ')}`, parameters, { encoding });
}

function group<Name extends string>(diagram: Diagram, shape: Shape, table: Record<Name, string>): VectorRows<Name> {
  const rows = familyOfTwo((mnemonic: Name, lanes: Lanes) => rowOf(diagram, shape, mnemonic, table[mnemonic], lanes));
  return Object.assign(rows, { table });
}

const ONE_INPUT: readonly Register[] = ['narrow', 'narrow'];
const TWO_INPUTS: readonly Register[] = ['narrow', 'narrow', 'narrow'];

// prettier-ignore
export const BINARY = group(THREE_SAME, { registers: TWO_INPUTS }, {
  shadd: '0 ss 00000', uhadd: '1 ss 00000', sqadd: '0 ss 00001', uqadd: '1 ss 00001',
  srhadd: '0 ss 00010', urhadd: '1 ss 00010', shsub: '0 ss 00100', uhsub: '1 ss 00100',
  sqsub: '0 ss 00101', uqsub: '1 ss 00101', cmgt: '0 ss 00110', cmhi: '1 ss 00110',
  cmge: '0 ss 00111', cmhs: '1 ss 00111', sshl: '0 ss 01000', ushl: '1 ss 01000',
  sqshl: '0 ss 01001', uqshl: '1 ss 01001', srshl: '0 ss 01010', urshl: '1 ss 01010',
  sqrshl: '0 ss 01011', uqrshl: '1 ss 01011', smax: '0 ss 01100', umax: '1 ss 01100',
  smin: '0 ss 01101', umin: '1 ss 01101', sabd: '0 ss 01110', uabd: '1 ss 01110',
  add: '0 ss 10000', sub: '1 ss 10000', cmtst: '0 ss 10001', cmeq: '1 ss 10001',
  mul: '0 ss 10011', pmul: '1 ss 10011', smaxp: '0 ss 10100', umaxp: '1 ss 10100',
  sminp: '0 ss 10101', uminp: '1 ss 10101', sqdmulh: '0 ss 10110', sqrdmulh: '1 ss 10110',
  addp: '0 ss 10111',
  and: '0 00 00011', bic: '0 01 00011', orr: '0 10 00011', orn: '0 11 00011', eor: '1 00 00011',
  fmaxnm: '0 0s 11000', fminnm: '0 1s 11000', fmaxnmp: '1 0s 11000', fminnmp: '1 1s 11000',
  fadd: '0 0s 11010', fsub: '0 1s 11010', faddp: '1 0s 11010', fabd: '1 1s 11010',
  fmulx: '0 0s 11011', fmul: '1 0s 11011', fdiv: '1 0s 11111',
  fcmeq: '0 0s 11100', fcmge: '1 0s 11100', fcmgt: '1 1s 11100', facge: '1 0s 11101', facgt: '1 1s 11101',
  fmax: '0 0s 11110', fmin: '0 1s 11110', fmaxp: '1 0s 11110', fminp: '1 1s 11110',
  frecps: '0 0s 11111', frsqrts: '0 1s 11111',
});

// prettier-ignore
export const TERNARY = group(THREE_SAME, { registers: TWO_INPUTS, updates: true }, {
  mla: '0 ss 10010', mls: '1 ss 10010', fmla: '0 0s 11001', fmls: '0 1s 11001',
  bsl: '1 01 00011', bit: '1 10 00011', bif: '1 11 00011',
});

// prettier-ignore
export const PERMUTATION = group(PERMUTE, { registers: TWO_INPUTS }, {
  uzp1: '0 ss 001', trn1: '0 ss 010', zip1: '0 ss 011', uzp2: '0 ss 101', trn2: '0 ss 110', zip2: '0 ss 111',
});

// prettier-ignore
export const UNARY = group(TWO_REGISTERS, { registers: ONE_INPUT }, {
  rev64: '0 ss 00000', rev32: '1 ss 00000', rev16: '0 ss 00001', cls: '0 ss 00100', clz: '1 ss 00100',
  cnt: '0 00 00101', mvn: '1 00 00101', rbit: '1 01 00101',
  sqabs: '0 ss 00111', sqneg: '1 ss 00111', abs: '0 ss 01011', neg: '1 ss 01011',
  fabs: '0 1s 01111', fneg: '1 1s 01111', fsqrt: '1 1s 11111',
  frintn: '0 0s 11000', frintp: '0 1s 11000', frinta: '1 0s 11000',
  frintm: '0 0s 11001', frintz: '0 1s 11001', frintx: '1 0s 11001', frinti: '1 1s 11001',
  fcvtns: '0 0s 11010', fcvtps: '0 1s 11010', fcvtnu: '1 0s 11010', fcvtpu: '1 1s 11010',
  fcvtms: '0 0s 11011', fcvtzs: '0 1s 11011', fcvtmu: '1 0s 11011', fcvtzu: '1 1s 11011',
  fcvtas: '0 0s 11100', urecpe: '0 10 11100', fcvtau: '1 0s 11100', ursqrte: '1 10 11100',
  scvtf: '0 0s 11101', frecpe: '0 1s 11101', ucvtf: '1 0s 11101', frsqrte: '1 1s 11101',
});

// prettier-ignore
export const MIXED_SUM = group(TWO_REGISTERS, { registers: ONE_INPUT, updates: true }, {
  suqadd: '0 ss 00011', usqadd: '1 ss 00011',
});

// prettier-ignore
export const AGAINST_ZERO = group(TWO_REGISTERS, { registers: ONE_INPUT, last: '#0' }, {
  cmgt: '0 ss 01000', cmge: '1 ss 01000', cmeq: '0 ss 01001', cmle: '1 ss 01001', cmlt: '0 ss 01010',
});

// prettier-ignore
export const AGAINST_FLOAT_ZERO = group(TWO_REGISTERS, { registers: ONE_INPUT, last: '#0.0' }, {
  fcmgt: '0 1s 01100', fcmge: '1 1s 01100', fcmeq: '0 1s 01101', fcmle: '1 1s 01101', fcmlt: '0 1s 01110',
});

// prettier-ignore
export const PAIR_SUMS = group(TWO_REGISTERS, { registers: ['paired', 'narrow'] }, {
  saddlp: '0 ss 00010', uaddlp: '1 ss 00010',
});

// prettier-ignore
export const ADD_PAIR_SUMS = group(TWO_REGISTERS, { registers: ['paired', 'narrow'], updates: true }, {
  sadalp: '0 ss 00110', uadalp: '1 ss 00110',
});

// prettier-ignore
export const NARROW = group(TWO_REGISTERS, { registers: ['narrow', 'wide'] }, {
  xtn: '0 ss 10010', sqxtun: '1 ss 10010', sqxtn: '0 ss 10100', uqxtn: '1 ss 10100',
  fcvtn: '0 0w 10110', fcvtxn: '1 0w 10110',
});

export const WIDEN = group(TWO_REGISTERS, { registers: ['wide', 'narrow'] }, { fcvtl: '0 0w 10111' });

// prettier-ignore
export const ACROSS = group(ACROSS_LANES, { registers: ['scalar', 'narrow'] }, {
  smaxv: '0 ss 01010', umaxv: '1 ss 01010', sminv: '0 ss 11010', uminv: '1 ss 11010', addv: '0 ss 11011',
  fmaxnmv: '1 00 01100', fminnmv: '1 10 01100', fmaxv: '1 00 01111', fminv: '1 10 01111',
});

// prettier-ignore
export const LONG_ACROSS = group(ACROSS_LANES, { registers: ['wideScalar', 'narrow'] }, {
  saddlv: '0 ss 00011', uaddlv: '1 ss 00011',
});

// prettier-ignore
export const LONG = group(THREE_DIFFERENT, { registers: ['wide', 'narrow', 'narrow'] }, {
  saddl: '0 ss 0000', uaddl: '1 ss 0000', ssubl: '0 ss 0010', usubl: '1 ss 0010',
  sabdl: '0 ss 0111', uabdl: '1 ss 0111', smull: '0 ss 1100', umull: '1 ss 1100',
  sqdmull: '0 ss 1101', pmull: '0 ss 1110',
});

// prettier-ignore
export const LONG_TERNARY = group(THREE_DIFFERENT, { registers: ['wide', 'narrow', 'narrow'], updates: true }, {
  smlal: '0 ss 1000', umlal: '1 ss 1000', smlsl: '0 ss 1010', umlsl: '1 ss 1010',
  sabal: '0 ss 0101', uabal: '1 ss 0101',
});

// prettier-ignore
export const WIDE = group(THREE_DIFFERENT, { registers: ['wide', 'wide', 'narrow'] }, {
  saddw: '0 ss 0001', uaddw: '1 ss 0001', ssubw: '0 ss 0011', usubw: '1 ss 0011',
});

// prettier-ignore
export const HIGH_NARROW = group(THREE_DIFFERENT, { registers: ['narrow', 'wide', 'wide'] }, {
  addhn: '0 ss 0100', raddhn: '1 ss 0100', subhn: '0 ss 0110', rsubhn: '1 ss 0110',
});

// prettier-ignore
export const LEFT_SHIFT = group(SHIFT, { registers: ONE_INPUT, last: 'left' }, {
  shl: '0 - 01010', sqshlu: '1 - 01100',
});

/** A conversion's count is that of the fraction's bits. */
// prettier-ignore
export const RIGHT_SHIFT = group(SHIFT, { registers: ONE_INPUT, last: 'right' }, {
  sshr: '0 - 00000', ushr: '1 - 00000',
  scvtf: '0 - 11100', ucvtf: '1 - 11100', fcvtzs: '0 - 11111', fcvtzu: '1 - 11111',
});

export const LEFT_SHIFT_INTO = group(
  SHIFT,
  { registers: ONE_INPUT, updates: true, last: 'left' },
  { sli: '1 - 01010' },
);

// prettier-ignore
export const RIGHT_SHIFT_INTO = group(SHIFT, { registers: ONE_INPUT, updates: true, last: 'right' }, {
  ssra: '0 - 00010', usra: '1 - 00010', sri: '1 - 01000',
});

// prettier-ignore
export const NARROW_SHIFT = group(SHIFT, { registers: ['narrow', 'wide'], last: 'right' }, {
  shrn: '0 - 10000', sqshrun: '1 - 10000', rshrn: '0 - 10001', sqrshrun: '1 - 10001',
  sqshrn: '0 - 10010', uqshrn: '1 - 10010', sqrshrn: '0 - 10011', uqrshrn: '1 - 10011',
});

// prettier-ignore
export const LONG_SHIFT = group(SHIFT, { registers: ['wide', 'narrow'], last: 'left' }, {
  sshll: '0 - 10100', ushll: '1 - 10100',
});

/** The last factor is one lane of a register, which the last argument numbers. */
export const BY_LANE = familyOfTwo((mnemonic: 'fmul' | 'fmla' | 'fmls', { bits, size, view, element }: Lanes) => {
  const result = mnemonic === 'fmul' ? [writes(view)] : [writes(view, Constraint.Tied, 1), reads(view)];
  const [at, code] = [result.length, { fmla: '0001', fmls: '0101', fmul: '1001' }[mnemonic]];
  return opcode(`${mnemonic} {0}, {${at}}, {${at + 1}}[{${at + 2}}]`, [...result, reads(view), reads(element), GIVEN], {
    encoding: `Vd,Vn,Vm,element${bits} = 0 1 0 01111 2:${size} L M Rm4 ${code} H 0 Rn Rd`,
  });
});

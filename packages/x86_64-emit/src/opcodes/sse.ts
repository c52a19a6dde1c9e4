/** The rows of SSE2 that work on whole vector registers, by their mnemonics. */
import { Constraint, Role } from '@placement/contracts';
import type { Predicate } from '@placement/ir';
import { family, type Opcode, opcode, reads } from '@placement/machine-ir';
import { RDI } from '../registers.js';
import { anywhere, byWidth, changed, commuting, input, inputIn, out, row, tied, twoAddress } from './forms.js';
import { bytes } from '../syntax.js';

// prettier-ignore
const COMMUTING = {
  paddb: '66 0F FC', paddw: '66 0F FD', paddd: '66 0F FE', paddq: '66 0F D4',
  paddsb: '66 0F EC', paddsw: '66 0F ED', paddusb: '66 0F DC', paddusw: '66 0F DD',
  pmullw: '66 0F D5', pmulhw: '66 0F E5', pmulhuw: '66 0F E4', pmuludq: '66 0F F4', pmaddwd: '66 0F F5',
  pminub: '66 0F DA', pmaxub: '66 0F DE', pminsw: '66 0F EA', pmaxsw: '66 0F EE',
  pavgb: '66 0F E0', pavgw: '66 0F E3', psadbw: '66 0F F6',
  pcmpeqb: '66 0F 74', pcmpeqw: '66 0F 75', pcmpeqd: '66 0F 76',
  pand: '66 0F DB', por: '66 0F EB', pxor: '66 0F EF', andps: '0F 54', orps: '0F 56', xorps: '0F 57',
  addps: '0F 58', addpd: '66 0F 58', mulps: '0F 59', mulpd: '66 0F 59',
};

// prettier-ignore
const ORDERED = {
  psubb: '66 0F F8', psubw: '66 0F F9', psubd: '66 0F FA', psubq: '66 0F FB',
  psubsb: '66 0F E8', psubsw: '66 0F E9', psubusb: '66 0F D8', psubusw: '66 0F D9',
  pcmpgtb: '66 0F 64', pcmpgtw: '66 0F 65', pcmpgtd: '66 0F 66', pandn: '66 0F DF', andnps: '0F 55',
  punpcklbw: '66 0F 60', punpcklwd: '66 0F 61', punpckldq: '66 0F 62', punpcklqdq: '66 0F 6C',
  punpckhbw: '66 0F 68', punpckhwd: '66 0F 69', punpckhdq: '66 0F 6A', punpckhqdq: '66 0F 6D',
  unpcklps: '0F 14', unpckhps: '0F 15', unpcklpd: '66 0F 14', unpckhpd: '66 0F 15',
  packsswb: '66 0F 63', packssdw: '66 0F 6B', packuswb: '66 0F 67',
  subps: '0F 5C', subpd: '66 0F 5C', divps: '0F 5E', divpd: '66 0F 5E',
  minps: '0F 5D', minpd: '66 0F 5D', minss: 'F3 0F 5D', minsd: 'F2 0F 5D',
  maxps: '0F 5F', maxpd: '66 0F 5F', maxss: 'F3 0F 5F', maxsd: 'F2 0F 5F',
  rcpss: 'F3 0F 53', rsqrtss: 'F3 0F 52', cvtsd2ss: 'F2 0F 5A',
};

/** With memory for a source, these would be other instructions. */
const MERGING = { movss: 'F3 0F 10', movsd: 'F2 0F 10', movhlps: '0F 12' };

/** The form that takes its count as an immediate, and the one that takes it from the low half of a vector. */
// prettier-ignore
const SHIFTING = {
  psllw: ['71 /6', 'F1'], pslld: ['72 /6', 'F2'], psllq: ['73 /6', 'F3'], pslldq: ['73 /7'],
  psrlw: ['71 /2', 'D1'], psrld: ['72 /2', 'D2'], psrlq: ['73 /2', 'D3'], psrldq: ['73 /3'],
  psraw: ['71 /4', 'E1'], psrad: ['72 /4', 'E2'],
};

// prettier-ignore
const OF_WHOLE = {
  sqrtps: '0F 51', sqrtpd: '66 0F 51', rcpps: '0F 53', rsqrtps: '0F 52',
  cvtdq2ps: '0F 5B', cvtps2dq: '66 0F 5B', cvttps2dq: 'F3 0F 5B',
  cvtpd2ps: '66 0F 5A', cvtpd2dq: 'F2 0F E6', cvttpd2dq: '66 0F E6',
};
/** These read 8 bytes, at any alignment. */
const OF_LOW_HALF = { cvtps2pd: '0F 5A', cvtdq2pd: 'F3 0F E6', movq: 'F3 0F 7E' };
const PERMUTING = { pshufd: '66 0F 70', pshuflw: 'F2 0F 70', pshufhw: 'F3 0F 70' };

/** In the order of their numbers. */
export const FLOAT_TESTS = ['eq', 'lt', 'le', 'unord', 'neq', 'nlt', 'nle', 'ord'] as const;
type FloatTest = (typeof FLOAT_TESTS)[number];
const FLOAT_PREFIXES = { ps: '', pd: '66 ', ss: 'F3 ', sd: 'F2 ' };
export type FloatSuffix = keyof typeof FLOAT_PREFIXES;

export type Shift = keyof typeof SHIFTING;
export type Permutation = keyof typeof PERMUTING;
export type Unary = keyof typeof OF_WHOLE | keyof typeof OF_LOW_HALF;
/** The result takes the place of the first input. */
export type Binary =
  keyof (typeof COMMUTING & typeof ORDERED & typeof MERGING) | Shift | `cmp${FloatTest}${FloatSuffix}`;

/** For the encoder's test. */
export const MNEMONICS = { COMMUTING, ORDERED, MERGING, SHIFTING, OF_WHOLE, OF_LOW_HALF, PERMUTING };

function isIn<Table extends object>(table: Table, mnemonic: string): mnemonic is string & keyof Table {
  return mnemonic in table;
}

function binary(mnemonic: string, encoding: string, commutes = false): Opcode {
  const parameters = [tied(16), input(16), encoding.includes('xmm/m') ? anywhere(16) : input(16)];
  const made: Opcode = row(`${mnemonic} {2},{0}`, encoding, parameters, {
    commuted: commutes ? () => made : undefined,
  });
  return made;
}

export const BINARY = family((mnemonic: Binary): Opcode => {
  if (isIn(COMMUTING, mnemonic)) return binary(mnemonic, `xmm/m,xmm = ${COMMUTING[mnemonic]} /r`, true);
  if (isIn(ORDERED, mnemonic)) return binary(mnemonic, `xmm/m,xmm = ${ORDERED[mnemonic]} /r`);
  if (isIn(MERGING, mnemonic)) return binary(mnemonic, `xmm/,xmm = ${MERGING[mnemonic]} /r`);
  if (isIn(SHIFTING, mnemonic)) {
    const forms = SHIFTING[mnemonic].map((code, index) =>
      index === 0 ? `imm8,xmm/ = 66 0F ${code}` : `xmm/m,xmm = 66 0F ${code} /r`,
    );
    return binary(mnemonic, forms.join(' | '));
  }
  const test = FLOAT_TESTS.indexOf(mnemonic.slice(3, -2) as FloatTest);
  const suffix = mnemonic.slice(-2) as FloatSuffix;
  const commutes = suffix.startsWith('p') && (test % 4 === 0 || test % 4 === 3);
  return binary(mnemonic, `xmm/m,xmm = ${FLOAT_PREFIXES[suffix]}0F C2 /r 0${test}`, commutes);
});

export const UNARY = family((mnemonic: Unary): Opcode => {
  const [code, size] = isIn(OF_WHOLE, mnemonic) ? [OF_WHOLE[mnemonic], 16] : [OF_LOW_HALF[mnemonic], 8];
  return row(`${mnemonic} {1},{0}`, `xmm/m,xmm = ${code} /r`, [out(16), anywhere(size)]);
});

export const PERMUTE = family((mnemonic: Permutation) =>
  row(`${mnemonic} {2},{1},{0}`, `imm8,xmm/m,xmm = ${PERMUTING[mnemonic]} /r`, [out(16), anywhere(16), input(1)]),
);
export const SHUFPS = row('shufps {3},{2},{0}', 'imm8,xmm/m,xmm = 0F C6 /r', [
  tied(16),
  input(16),
  anywhere(16),
  input(1),
]);

/** The same row, for an input whose slot is too small or not aligned to 16. */
export const WITHOUT_SLOTS = family(({ spelling, encoding, parameters, commuted }: Opcode): Opcode => {
  const inRegisters = parameters.map((given) =>
    given.constraint === Constraint.Any ? { ...given, constraint: Constraint.Register } : given,
  );
  const made: Opcode = opcode(spelling, inRegisters, { encoding, commuted: commuted && (() => made) });
  return made;
});

/** The same row, whose result may not take the second input's register: that would cost two more moves. */
export const KEPT_APART = family(({ spelling, encoding, parameters }: Opcode) =>
  opcode(spelling, parameters.with(2, { ...parameters[2], role: Role.LateUse }), { encoding }),
);

// Between lanes and scalars.

/** It clears the other lanes. */
export const INTO_FIRST_LANE = byWidth((width) => {
  const encoding = width === 4 ? 'r/m,xmm = 66 0F 6E /r' : 'm,xmm = F3 0F 7E /r | r/,xmm = 66 REX.W 0F 6E /r';
  return row(`mov${width === 4 ? 'd' : 'q'} {1},{0}`, encoding, [out(16), anywhere(width)]);
});
const WORD = reads({ size: 2, names: bytes(4).names }, Constraint.Any);
export const INSERT_WORD = row('pinsrw {3},{2},{0}', 'imm8,r/m,xmm = 66 0F C4 /r', [
  tied(16),
  input(16),
  WORD,
  input(1),
]);
export const EXTRACT_WORD = row('pextrw {2},{1},{0}', 'imm8,xmm/,r = 66 0F C5 /r', [out(4), input(16), input(1)]);
/** By the half. */
export const LOAD_HALF = family((half: number) =>
  row(`mov${'lh'[half]}ps {2},{0}`, `m,xmm = 0F 1${'26'[half]} /r`, [tied(16), input(16), input(8)]),
);
export const STORE_HIGH_HALF = row('movhps {1},{0}', 'xmm,m = 0F 17 /r', [out(8), input(16)]);

const SIGN_GATHERING = { pmovmskb: '66 0F D7', movmskps: '0F 50', movmskpd: '66 0F 50' };
export const GATHER_SIGNS = family((mnemonic: keyof typeof SIGN_GATHERING) =>
  row(`${mnemonic} {1},{0}`, `xmm/,r = ${SIGN_GATHERING[mnemonic]} /r`, [out(4), input(16)]),
);
/** By whether it truncates, and by the widths of the lane and of the result. */
export const FIRST_LANE_TO_INTEGER = family((mnemonic: `cvt${'' | 't'}${'ss' | 'sd'}2si`) =>
  byWidth((width) => {
    const code = `${mnemonic.includes('ss') ? 'F3' : 'F2'} size 0F ${mnemonic.startsWith('cvtt') ? '2C' : '2D'}`;
    return row(`${mnemonic} {1},{0}`, `xmm/,r = ${code} /r`, [out(width), input(16)]);
  }),
);

// Stores of the bytes that a mask picks, to the memory at `rdi`.

const maskedStore = (size: number) => [input(16), input(16), inputIn(RDI, 8), changed(size)];
export const MASKED_STORE = row('maskmovdqu {1},{0}', 'xmm/,xmm = 66 0F F7 /r', maskedStore(16));
/** The wider store may fault on bytes that its mask leaves out. The x87's stack, which this shares, is empty here. */
export const MASKED_HALF_STORE = row(
  'movdq2q {0},%mm0\n\tmovdq2q {1},%mm1\n\tmaskmovq %mm1,%mm0\n\temms',
  'xmm/ = F2 0F D6 /0; xmm/ = F2 0F D6 /1; 0F F7 C1; 0F 77',
  maskedStore(8),
  { name: 'maskmovq', length: 4 },
);

// The state of the processor.

export const EMMS = row('emms', '0F 77');
export const SFENCE = row('sfence', '0F AE F8');
export const LFENCE = row('lfence', '0F AE E8');
export const CLFLUSH = row('clflush {0}', 'm = 0F AE /7', [changed(1)]);

// Masks from compares of floats.

/** What one compare can ask, and whether it needs its inputs exchanged for that. */
export const MASK_TESTS: Readonly<Partial<Record<Predicate, { test: FloatTest; swaps: boolean }>>> = {
  foeq: { test: 'eq', swaps: false },
  fune: { test: 'neq', swaps: false },
  folt: { test: 'lt', swaps: false },
  fole: { test: 'le', swaps: false },
  fogt: { test: 'lt', swaps: true },
  foge: { test: 'le', swaps: true },
  fuge: { test: 'nlt', swaps: false },
  fugt: { test: 'nle', swaps: false },
  fule: { test: 'nlt', swaps: true },
  fult: { test: 'nle', swaps: true },
  ford: { test: 'ord', swaps: false },
  funo: { test: 'unord', swaps: false },
};

/** Of two scalars. */
export const FLOAT_MASK = family((test: FloatTest) => {
  const rows = twoAddress(`cmp${test}~`, `xmm/m,xmm = ~ 0F C2 /r 0${FLOAT_TESTS.indexOf(test)}`);
  return test === 'eq' || test === 'neq' ? commuting(rows) : rows;
});

/** Integer arithmetic. */
import { Flags, Meaning, opcode } from '@placement/machine-ir';
import { type Parameter, updates } from '@placement/machine-ir';
import { RAX, RCX, RDX } from '../registers.js';
import { anywhere, byWidth, commuting, inPlace, input, inputIn, INTEGER_SUFFIXES } from './forms.js';
import { classic, onMemory, out, outIn, row, SETS_FLAGS, sized, type Sized, tied, twoAddress, unary } from './forms.js';
import type { Width } from '../syntax.js';

export interface Arithmetic {
  readonly inRegister: Sized;
  /** The first input may be updated in its slot, where the bytes above the width then stay as they were. */
  readonly inSlot: Sized;
  readonly inMemory: Sized;
}

function arithmetic(stem: string, digit: number, meaning: Meaning): Arithmetic {
  const options = { meaning, flags: Flags.Written };
  const rows = classic(digit, (encoding) => twoAddress(`${stem}#`, encoding, options));
  const eitherInSlot = (width: Width): Parameter[] => [tied(width), anywhere(width), anywhere(width)];
  return {
    inRegister: meaning === Meaning.Subtract ? rows : commuting(rows),
    inSlot: classic(digit, (encoding) =>
      sized(`${stem}# {2},{0}`, encoding, eitherInSlot, { ...options, memoryLimit: 1 }),
    ),
    inMemory: onMemory(stem, digit),
  };
}

export const ADD = arithmetic('add', 0, Meaning.Add);
export const SUB = arithmetic('sub', 5, Meaning.Subtract);
export const AND = arithmetic('and', 4, Meaning.And);
export const OR = arithmetic('or', 1, Meaning.Computes);
export const XOR = arithmetic('xor', 6, Meaning.Computes);
/** No instruction yet: it becomes `add` or `lea`, as the registers fall. */
export const SUM = commuting(
  byWidth((width) =>
    opcode(`sum${INTEGER_SUFFIXES[width]} {2},{1},{0}`, [out(width), input(width), anywhere(width)], {
      name: 'add',
      meaning: Meaning.Add,
      flags: Flags.Written,
    }),
  ),
);
export const NEG = inPlace('neg#', 'r/m = size F6w /3', SETS_FLAGS);
export const NOT = inPlace('not#', 'r/m = size F6w /2');
export const BSWAP = inPlace('bswap#', '+r = size 0F C8');
/** In place, for a register that has a second byte. */
export const EXCHANGE_BYTES = row('xchgb {0}', 'acc = 86 C4 | dl = 86 D6 | cl = 86 CD | bl = 86 DF', [
  updates({ size: 2, names: ['%al,%ah', '%dl,%dh', '%cl,%ch', '%bl,%bh'] }),
]);
export const BSR = unary('bsr#', 'r/m,r = size 0F BD /r', SETS_FLAGS);
/** Processors that have `tzcnt` run this as that. The two agree on all but zero. */
export const BSF = unary('rep bsf#', 'r/m,r = size F3 0F BC /r', { name: 'bsf', flags: Flags.Written });
export const IMUL = commuting(twoAddress('imul#', 'r/m,r = size 0F AF /r', SETS_FLAGS));
export const IMUL_IMMEDIATE = sized(
  'imul# {2},{1},{0}',
  'simm8,r/m,r = size 6B /r | imm,r/m,r = size 69 /r',
  (width) => [out(width), anywhere(width), input(width)],
  SETS_FLAGS,
);

const product = (width: Width): Parameter[] => [outIn(RAX, width), outIn(RDX, width), inputIn(RAX, width)];
const factors = (width: Width): Parameter[] => [...product(width), anywhere(width)];
export const WIDE_MUL = commuting(sized('mul# {3}', 'r/m = size F6w /4', factors, SETS_FLAGS));
export const WIDE_IMUL = commuting(sized('imul# {3}', 'r/m = size F6w /5', factors, SETS_FLAGS));
const quotient = (width: Width): Parameter[] => [...product(width), inputIn(RDX, width), anywhere(width)];
export const DIV = sized('div# {4}', 'r/m = size F6w /6', quotient, SETS_FLAGS);
export const IDIV = sized('idiv# {4}', 'r/m = size F6w /7', quotient, SETS_FLAGS);
export const SPREAD_SIGN = byWidth((width) =>
  row(width === 8 ? 'cqto' : 'cltd', width === 8 ? 'REX.W 99' : '99', [outIn(RDX, width), inputIn(RAX, width)]),
);

function shift(stem: string, digit: number): Sized {
  const encoding = `1,r/m = size D0w /${digit} | imm8,r/m = size C0w /${digit} | cl,r/m = size D2w /${digit}`;
  return sized(`${stem}# {2},{0}`, encoding, (width) => [tied(width), input(width), inputIn(RCX, 1)], SETS_FLAGS);
}

export const [SHL, SHR, SAR] = [shift('shl', 4), shift('shr', 5), shift('sar', 7)];
export const [ROL, ROR] = [shift('rol', 0), shift('ror', 1)];

const funnel = (width: Width): Parameter[] => [tied(width), input(width), input(width), inputIn(RCX, 1)];
export const SHLD = sized(
  'shld# {3},{2},{0}',
  'imm8,r,r/m = size 0F A4 /r | cl,r,r/m = size 0F A5 /r',
  funnel,
  SETS_FLAGS,
);
export const SHRD = sized(
  'shrd# {3},{2},{0}',
  'imm8,r,r/m = size 0F AC /r | cl,r,r/m = size 0F AD /r',
  funnel,
  SETS_FLAGS,
);

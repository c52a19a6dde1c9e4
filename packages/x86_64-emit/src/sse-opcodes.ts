/** Rows that compare floats into masks, and that choose by a mask. */
import type { Predicate } from '@placement/ir';
import { family } from '@placement/machine-ir';
import { input, row, tied, twoAddress } from './row-forms.js';

/** What one compare can ask, and whether it needs its inputs exchanged for that. */
export const MASK_TESTS: Readonly<Partial<Record<Predicate, { test: string; swaps: boolean }>>> = {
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

/** In the order of the immediates that name them. */
const TESTS = ['eq', 'lt', 'le', 'unord', 'neq', 'nlt', 'nle', 'ord'];

export const FLOAT_MASK = family((test: string) =>
  twoAddress(`cmp${test}~`, `xmm/m,xmm = ~ 0F C2 /r 0${TESTS.indexOf(test)}`),
);
export const WIDEN_MASK = row('unpcklps {0},{0}', 'xmm/,xmm = 0F 14 /r', [tied(16), input(16)]);
export const MASKED_OUT = row('andnps {2},{0}', 'xmm/m,xmm = 0F 55 /r', [tied(16), input(16), input(16)]);
export const MASKS_JOINED = row('orps {2},{0}', 'xmm/m,xmm = 0F 56 /r', [tied(16), input(16), input(16)]);

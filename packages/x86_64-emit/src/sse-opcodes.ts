/** Rows that compare floats into masks, and that choose by a mask. */
import { Constraint } from '@placement/contracts';
import type { Predicate } from '@placement/ir';
import { family, opcode, reads, writes } from '@placement/machine-ir';
import { bytes } from './syntax.js';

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

const tied = (size: number) => writes(bytes(size), Constraint.Tied, 1);

export const FLOAT_MASK = family((test: string) =>
  family((width: number) =>
    opcode(`cmp${test}${width === 4 ? 'ss' : 'sd'} {2},{0}`, [
      tied(width),
      reads(bytes(width)),
      reads(bytes(width), Constraint.Any),
    ]),
  ),
);
export const WIDEN_MASK = opcode('unpcklps {0},{0}', [tied(16), reads(bytes(16))]);
export const MASKED_OUT = opcode('andnps {2},{0}', [tied(16), reads(bytes(16)), reads(bytes(16))]);
export const MASKS_JOINED = opcode('orps {2},{0}', [tied(16), reads(bytes(16)), reads(bytes(16))]);

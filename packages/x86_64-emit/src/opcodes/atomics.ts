/** Atomics. The memory comes after the values. */
import { family } from '@placement/machine-ir';
import type { Parameter } from '@placement/machine-ir';
import { RAX, RBX, RCX, RDX } from '../registers.js';
import { changed, input, inputIn } from './forms.js';
import { onMemory, outIn, row, SETS_FLAGS, sized, tied } from './forms.js';
import type { Width } from '../syntax.js';

const exchange = (width: Width): Parameter[] => [tied(width), input(width), changed(width)];
export const XCHG = sized('xchg# {0},{2}', 'r,m = size 86w /r', exchange);
export const LOCK_XADD = sized('lock xadd# {0},{2}', 'r,m = size F0 0F C0w /r', exchange, SETS_FLAGS);
export const LOCK_ADD = onMemory('add', 0, true);
export const LOCK_SUB = onMemory('sub', 5, true);
export const CMPXCHG = sized(
  'lock cmpxchg# {2},{3}',
  'r,m = size F0 0F B0w /r',
  (width) => [outIn(RAX, width), inputIn(RAX, width), input(width), changed(width)],
  SETS_FLAGS,
);
export const CMPXCHG_PAIR = row(
  'lock cmpxchg16b {6}',
  'm = F0 REX.W 0F C7 /1',
  [outIn(RAX, 8), outIn(RDX, 8), ...[RAX, RDX, RBX, RCX].map((half) => inputIn(half, 8)), changed(16)],
  SETS_FLAGS,
);
export const MFENCE = row('mfence', '0F AE F0');
export const PAUSE = row('pause', 'F3 90');
/** By locality. */
export const PREFETCH = family((locality: number) =>
  row(`prefetch${['nta', 't2', 't1', 't0'][locality]} {0}`, `m = 0F 18 /${[0, 3, 2, 1][locality]}`, [input(1)]),
);

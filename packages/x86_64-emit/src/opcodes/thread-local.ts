/** Thread-local data. The linker looks for the very prefixes of the general model. */
import { family, GIVEN } from '@placement/machine-ir';
import { input } from './forms.js';
import { CALLS, out, row, SETS_FLAGS, tied } from './forms.js';

export const ADD_THREAD_POINTER = row(
  'addq %fs:0,{0}',
  'r = 64 REX.W 03 /abs 00 00 00 00',
  [tied(8), input(8)],
  SETS_FLAGS,
);
export const ADD_DISTANCE = row('leaq {2}({1}),{0}', 'distance,(r),r = REX.W 8D /r', [out(8), input(8), GIVEN]);
/** From a number or a symbol, counted from the base of `fs` or `gs`. */
export const SEGMENT_LOAD = family((segment: 'fs' | 'gs') => {
  const load = `${segment === 'fs' ? '64' : '65'} REX.W 8B`;
  return row(`movq %${segment}:{1},{0}`, `imm,r = ${load} /abs | m,r = ${load} /r`, [out(8), GIVEN]);
});
export const TLS_LEA = row('data16 leaq {1},{0}', 'm,r = 66 REX.W 8D /r', [out(8), GIVEN]);
export const TLS_CALL = row('.value 0x6666\n\trex64 call {0}', 'callee = 66 66 REX.W E8', [GIVEN], CALLS);
export const TLS_CALL_INDIRECT = row('.byte 0x66\n\trex64 call *{0}', 'm = 66 REX.W FF /2', [input(8)], CALLS);

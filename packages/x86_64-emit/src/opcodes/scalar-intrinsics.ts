/** The rows that only an intrinsic of the processor's asks for, and that take no vector. */
import { Flags } from '@placement/machine-ir';
import { RAX, RDX } from '../registers.js';
import { anywhere, byWidth, input, INTEGER_SUFFIXES, outIn, row, tied } from './forms.js';

export const READ_COUNTER = row(
  'rdtsc\n\tshlq $32,%rdx\n\torq %rdx,%rax',
  '0F 31; REX.W C1 E2 20; REX.W 09 D0',
  [outIn(RAX, 8)],
  { name: 'rdtsc', flags: Flags.Written, clobbers: [RDX], length: 3 },
);

/** By the width of the data. */
export const CRC32 = byWidth((width) => {
  const sumWidth = width === 8 ? 8 : 4;
  const bytes = { 1: 'F2 0F 38 F0', 2: '66 F2 0F 38 F1', 4: 'F2 0F 38 F1', 8: 'F2 REX.W 0F 38 F1' }[width];
  const parameters = [tied(sumWidth), input(sumWidth), anywhere(width)];
  return row(`crc32${INTEGER_SUFFIXES[width]} {2},{0}`, `r/m,r = ${bytes} /r`, parameters);
});

/** Moves. A write of 4 bytes to an integer register clears the rest of it. */
import { Constraint } from '@placement/contracts';
import { Flags, GIVEN, Meaning, type Opcode } from '@placement/machine-ir';
import { reads, writes } from '@placement/machine-ir';
import { RCX, RDI, RSI } from '../registers.js';
import { byWidth, input, inputIn } from './forms.js';
import { MOVES, out, row, sized, tied, unary } from './forms.js';
import { bytes } from '../syntax.js';

const MOVE = 'r,r/m = size 88w /r | m,r = size 8Aw /r';
const MOVE_NARROW = `${MOVE} | imm,+r = size B0w | imm,m = size C6w /0`;
const MOVE_QUAD = `${MOVE} | imm,r/m = REX.W C7 /0 | imm64,+r = REX.W B8`;
export const MOV = byWidth((width) =>
  unary('mov#', width === 8 ? MOVE_QUAD : MOVE_NARROW, { ...MOVES, memoryLimit: 1 })(width),
);
export const FLOAT_MOV = unary('mov~', 'xmm/m,xmm = ~ 0F 10 /r | xmm,m = ~ 0F 11 /r', { ...MOVES, memoryLimit: 1 });
export const VECTOR_MOV = row('movups {1},{0}', 'xmm/m,xmm = 0F 10 /r | xmm,m = 0F 11 /r', [out(16), input(16)], MOVES);
export const ALIGNED_VECTOR_MOV = row(
  'movaps {1},{0}',
  'xmm/m,xmm = 0F 28 /r | xmm,m = 0F 29 /r',
  [out(16), input(16)],
  MOVES,
);
/** Only to save and restore the registers of a caller that has AVX. */
export const DOUBLE_VECTOR_MOV = row(
  'vmovups {1},{0}',
  'm,xmm = VEX.256.0F.W0 10 /r | xmm,m = VEX.256.0F.W0 11 /r',
  [out(32), input(32)],
  MOVES,
);
/** A pass shortens it where it fills a register. It is `movabsq` where it must be. */
export const CONSTANT = row('movq {1},{0}', MOVE_QUAD, [out(8), input(8)], MOVES);
export const CONSTANT_ANYWHERE = row('movq {1},{0}', MOVE_QUAD, [writes(bytes(8), Constraint.Any), input(8)], MOVES);
export const ZERO = row('xorl {0},{0}', 'r,r/ = 31 /r', [out(4)], { meaning: Meaning.Zero, flags: Flags.Written });
/** Its source is the immediate 0. */
export const ZERO_VECTOR = row('xorps {0},{0}', 'xmm/,xmm = 0F 57 /r', [out(16), GIVEN], MOVES);
export const LEA = sized('lea# {1},{0}', 'm,r = size 8D /r', (w) => [out(w), GIVEN], { meaning: Meaning.Address });
/** Moves bits between the two classes, in either direction. */
export const TRANSFER = byWidth((width) => {
  const across = 'r/m,xmm = 66 size 0F 6E /r | xmm,r/m = 66 size 0F 7E /r';
  const encoding = width === 4 ? across : `xmm/m,xmm = F3 0F 7E /r | xmm,m = 66 0F D6 /r | ${across}`;
  return row(`mov${width === 4 ? 'd' : 'q'} {1},{0}`, encoding, [out(width), input(width)], MOVES);
});
export const HIGH_TO_LOW = row('movhlps {1},{0}', 'xmm/,xmm = 0F 12 /r', [out(8), input(16)]);
export const LOW_TO_HIGH = row('movlhps {2},{0}', 'xmm/,xmm = 0F 16 /r', [tied(16), input(8), input(8)]);
/** The memory at `rdi` gets that at `rsi`. It counts in `rcx`, and leaves all three changed. */
export function copyingBytes(size: number): Opcode {
  const block = { size, names: [] };
  const counters = [RDI, RSI, RCX].map((counter) => inputIn(counter, 8));
  return row('rep movsb', 'F3 A4', [writes(block), reads(block), ...counters], { name: 'rep movsb' });
}

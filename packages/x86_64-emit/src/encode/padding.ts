import { JMP, JUMPS } from './jumps.js';

/** The no-op of each length, as Intel's manual recommends them, and two longer ones that have more prefixes. */
const NO_OPS = [
  [],
  [0x90],
  [0x66, 0x90],
  [0x0f, 0x1f, 0],
  [0x0f, 0x1f, 0x40, 0],
  [0x0f, 0x1f, 0x44, 0, 0],
  [0x66, 0x0f, 0x1f, 0x44, 0, 0],
  [0x0f, 0x1f, 0x80, 0, 0, 0, 0],
  [0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
  [0x66, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
  [0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
  [0x66, 0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
];
const LONGEST = NO_OPS.length - 1;
/** From here on GNU as jumps over the no-ops. */
const JUMPED = 8 * LONGEST;

export function pad(bytes: Uint8Array, start: number, count: number): void {
  const end = start + count;
  let at = start;
  if (count >= JUMPED) {
    const isLong = !JUMPS.isShort(JMP, count);
    JUMPS.write(bytes, at, JMP, count, isLong);
    at += JUMPS.sizeOf(JMP, isLong);
  }
  while (at < end) {
    const noOp = NO_OPS[Math.min(end - at, LONGEST)];
    for (let index = 0; index < noOp.length; index++) bytes[at++] = noOp[index];
  }
}

import { float } from '@placement/ir';
import { register, spellLine } from '@placement/machine-ir';
import { isFloatImmediate, isLogicalImmediate, moveWide } from './immediates.js';
import { instructionSet } from './opcodes/instruction-set.js';
import { W, X } from './opcodes/operands.js';

/** Each element size, run length and rotation, as the encoding has them. */
function logicalImmediates(width: number): Set<bigint> {
  const all = new Set<bigint>();
  for (let size = 2n; size <= width; size *= 2n) {
    for (let ones = 1n; ones < size; ones++) {
      for (let turn = 0n; turn < size; turn++) {
        const run = ((1n << ones) - 1n) << turn;
        const element = (run | (run >> size)) & ((1n << size) - 1n);
        all.add((element * ((1n << BigInt(width)) - 1n)) / ((1n << size) - 1n));
      }
    }
  }
  return all;
}

test.each([
  [32, 1302],
  [64, 5334],
])('the logical immediates of %i bits are the %i that can be encoded, and none of their neighbours', (width, count) => {
  const encodable = logicalImmediates(width);
  expect(encodable.size).toBe(count);
  const ones = (1n << BigInt(width)) - 1n;
  const flips = [0n, 1n, 1n << 13n, 1n << 31n, 0x100000001n, 0x0001000100010001n, 0x0101010101010101n];
  const values = [0n, ones, ...encodable].flatMap((value) => flips.map((flip) => (value ^ flip) & ones));
  expect(values.filter((value) => isLogicalImmediate(value, width) !== encodable.has(value))).toEqual([]);
});

test('`fmov` takes its 256 values and no others', () => {
  const sixtyFourths = Array.from({ length: 64 * 4 * 40 }, (_, index) => index / 256);
  const taken = sixtyFourths.filter((value) => isFloatImmediate(float('f64', -value)));
  expect([taken.length, taken[0], taken.at(-1)]).toEqual([128, 0.125, 31]);
  expect([NaN, Infinity, 0.1].some((value) => isFloatImmediate(float('f32', value)))).toBe(false);
});

test.each([
  [0xffff_ffff_ffff_ffffn, 64, 'mov x1, #-1'],
  [0xffff_ffff_1234_ffffn, 64, 'movn x1, #60875, lsl #16'],
  [0xffff_fff5n, 32, 'movn w1, #10, lsl #0'],
  [0x0001_0000_0000_0005n, 64, 'movz x1, #5, lsl #0; movk x1, #1, lsl #48'],
  [0x5555_5555_5555_5555n, 64, 'mov x1, #6148914691236517205'],
])('%s in %i bits is built by %s', (value, width, expected) => {
  const lines = moveWide(register(1), value, width === 64 ? X : W);
  expect(lines.map((line) => spellLine(line, instructionSet, '').trim()).join('; ')).toBe(expected);
});

import { CRC32, READ_COUNTER } from '../../../opcodes/scalar-intrinsics.js';
import { registerOf } from '../../constants.js';
import type { Add } from './entries.js';

export function addScalars(add: Add): void {
  add('rdtsc', '> i64', ({ selection }, _, result) => {
    selection.code.emit(READ_COUNTER, selection.valueOf(result)).markVolatile();
  });
  for (const width of [1, 2, 4, 8] as const) {
    const [sumBits, bits] = [width === 8 ? 64 : 32, width * 8];
    add(`sse42.crc32.${sumBits}.${bits}`, `i${sumBits} i${bits} > i${sumBits}`, ({ selection }, inputs, result) => {
      const [sum, data] = inputs.map(({ operand }) => registerOf(selection, operand));
      selection.code.emit(CRC32(width), selection.valueOf(result), sum, data);
    });
  }
}

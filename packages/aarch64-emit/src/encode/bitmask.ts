/** The immediates of `and`, `orr` and `eor`: a repeating element that holds one rotated run of ones. */
import { NONE } from '@placement/contracts';

/** The 13 bits N:immr:imms for the two halves of a 64-bit value, or `NONE`. A 32-bit value is given as both. */
export function bitmaskOf(low: number, high: number): number {
  // A run starts at each one that has a zero below it, counted round the register.
  const lowStarts = low & ~((low << 1) | (high >>> 31));
  const highStarts = high & ~((high << 1) | (low >>> 31));
  const runs = countOnes(lowStarts) + countOnes(highStarts);
  if (runs === 0 || (runs & (runs - 1)) !== 0) return NONE;
  const element = 64 / runs;
  if (runs > 1 && ((low ^ high) | (low ^ ((low << element) | (low >>> (32 - element))))) !== 0) return NONE;
  const start = lowStarts !== 0 ? lowestOne(lowStarts) : 32 + lowestOne(highStarts);
  const ones = (countOnes(low) + countOnes(high)) / runs;
  return (runs === 1 ? 0x1000 : 0) | ((-start & (element - 1)) << 6) | ((-2 * element) & 0x3f) | (ones - 1);
}

function lowestOne(word: number): number {
  return 31 - Math.clz32(word & -word);
}

function countOnes(word: number): number {
  let count = 0;
  for (let rest = word | 0; rest !== 0; rest &= rest - 1) count++;
  return count;
}

import { newIntegers } from '@placement/contracts';

/** A copy of the column with room for at least so many entries. Doubling keeps the copying linear. */
export function grown(column: Int32Array, length: number): Int32Array {
  const longer = newIntegers(Math.max(length, 2 * column.length));
  longer.set(column);
  return longer;
}

/** Of the table, beyond which a block is shown out of step. */
const MOST_CELLS = 25_000_000;

/** For each of `left`, the index of its partner in `right` or nothing, by a longest common subsequence. */
export function align(left: readonly string[], right: readonly string[]): (number | undefined)[] {
  const partners: (number | undefined)[] = left.map(() => undefined);
  const width = right.length + 1;
  if (left.length * width > MOST_CELLS) return partners;
  const lengths = new Uint16Array((left.length + 1) * width);
  const at = (row: number, column: number) => lengths[row * width + column];
  for (let row = left.length - 1; row >= 0; row--) {
    for (let column = right.length - 1; column >= 0; column--) {
      lengths[row * width + column] =
        left[row] === right[column] ? at(row + 1, column + 1) + 1 : Math.max(at(row + 1, column), at(row, column + 1));
    }
  }
  for (let row = 0, column = 0; row < left.length && column < right.length;) {
    if (left[row] === right[column]) partners[row++] = column++;
    else if (at(row + 1, column) >= at(row, column + 1)) row++;
    else column++;
  }
  return partners;
}

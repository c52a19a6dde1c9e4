import { newIntegers } from '@placement/contracts';

/** Records are runs of cells in one column, which grows as they are added. */
export function doubled(cells: Int32Array): Int32Array {
  const longer = newIntegers(cells.length * 2);
  longer.set(cells);
  return longer;
}

export enum Chain {
  /** No record starts at cell 0, so a new column of chains needs no filling. */
  End = 0,
}

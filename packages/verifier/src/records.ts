/** Records are runs of cells in one column, which grows as they are added. */
export enum Chain {
  /** No record starts at cell 0, so a new column of chains needs no filling. */
  End = 0,
}

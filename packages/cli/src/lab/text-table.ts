export function ratioCell(ratio: number | null): string {
  return ratio === null ? '-' : `${ratio.toFixed(3)}x`;
}

/** The first column is set to the left, and the others to the right. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows.map((row) =>
    row.map((cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]))).join('  '),
  );
}

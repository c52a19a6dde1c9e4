export interface Chunk {
  readonly offset: number;
  readonly width: 1 | 2 | 4 | 8 | 16;
}

const WIDTHS = [1, 2, 4, 8, 16] as const;

/** The fewest accesses, none wider than `limit`, that cover the bytes. The last may overlap the one before it. */
export function chunksOf(size: number, limit = 16): Chunk[] {
  const widest = WIDTHS.findLast((width) => width <= Math.min(size, limit)) ?? 1;
  const chunks: Chunk[] = [];
  for (let offset = 0; offset < size; offset += widest) {
    const width = WIDTHS.find((enough) => enough >= Math.min(widest, size - offset)) ?? widest;
    chunks.push({ offset: Math.min(offset, size - width), width });
  }
  return chunks;
}

/** One load or store of a copy or a fill that is written out. Both fields are in bytes. */
export interface Chunk {
  readonly offset: number;
  readonly width: 1 | 2 | 4 | 8 | 16;
}

/** The fewest accesses, none wider than `limit`, that cover the bytes. The last may overlap the one before it. */
export function chunksOf(size: number, limit = 16): Chunk[] {
  let widest = 16;
  while (widest > 1 && widest > Math.min(size, limit)) widest >>= 1;
  const chunks: Chunk[] = [];
  for (let offset = 0; offset < size; offset += widest) {
    let width = widest;
    while (width >> 1 >= size - offset) width >>= 1;
    chunks.push({ offset: Math.min(offset, size - width), width: width as Chunk['width'] });
  }
  return chunks;
}

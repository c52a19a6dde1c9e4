/**
 * The columns of a result share one buffer, which nothing else uses. So a caller may transfer it, and keeping a small
 * result keeps little alive. One buffer for each column would cost more than most phases do.
 */

/** V8 keeps an array of this many bytes on its own heap, and so needs no buffer for it. */
const SMALL_BYTES = 64;
const NO_BUFFER = new ArrayBuffer(0);

function bufferFor(lengths: readonly number[], entryBytes: number): ArrayBuffer {
  let total = 0;
  for (let index = 0; index < lengths.length; index++) {
    if (lengths[index] * entryBytes > SMALL_BYTES) total += lengths[index] * entryBytes;
  }
  return total === 0 ? NO_BUFFER : new ArrayBuffer(total);
}

/**
 * Columns of zeros, of these lengths, for a result that a phase hands out. They share no buffer with working columns.
 */
export function ownIntegers(...lengths: number[]): Int32Array[] {
  const buffer = bufferFor(lengths, 4);
  const columns: Int32Array[] = [];
  for (let index = 0, offset = 0; index < lengths.length; index++) {
    const length = lengths[index];
    const isSmall = length * 4 <= SMALL_BYTES;
    columns.push(isSmall ? new Int32Array(length) : new Int32Array(buffer, offset, length));
    if (!isSmall) offset += length * 4;
  }
  return columns;
}

/** Replaces the object's columns by copies that own their memory, and gives it back. Other fields stay as they are. */
export function withOwnMemory<Columns extends object>(columns: Columns): Columns {
  const fields: unknown[] = Object.values(columns);
  const integers = ownIntegers(...fields.map((field) => (field instanceof Int32Array ? field.length : 0)));
  const byName = columns as Record<string, unknown>;
  Object.keys(byName).forEach((name, index) => {
    const field = fields[index];
    if (field instanceof Float64Array) byName[name] = field.slice();
    if (!(field instanceof Int32Array)) return;
    integers[index].set(field);
    byName[name] = integers[index];
  });
  return columns;
}

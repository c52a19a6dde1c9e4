/**
 * Makes typed arrays of zeros, as their constructors do, but cuts all but the large ones from shared buffers. A buffer
 * costs ten times as much as a view of one, and each function needs hundreds of arrays. No byte is given out twice.
 * They are for working columns: what a phase hands out takes `ownIntegers`.
 */

const LARGE = 8192;
const SLAB = 65536;
const ALIGNMENT = 8;

const slab = { buffer: new ArrayBuffer(0), used: 0 };

function isShared(bytes: number): boolean {
  return bytes <= LARGE;
}

/** Gives the offset of that many fresh bytes in `slab.buffer`, which it may replace. */
function take(bytes: number): number {
  if (slab.used + bytes >= slab.buffer.byteLength) {
    slab.buffer = new ArrayBuffer(SLAB);
    slab.used = 0;
  }
  const offset = slab.used;
  slab.used += (bytes + ALIGNMENT - 1) & -ALIGNMENT;
  return offset;
}

/**
 * A working column of zeros, which is cheaper to make than a `new Int32Array` since it may share its buffer. What a
 * phase hands out takes `ownIntegers`.
 */
export function newIntegers(length: number): Int32Array {
  if (!isShared(length * 4)) return new Int32Array(length);
  const offset = take(length * 4);
  return new Int32Array(slab.buffer, offset, length);
}

/** `newIntegers`, for a column of doubles. */
export function newReals(length: number): Float64Array {
  if (!isShared(length * 8)) return new Float64Array(length);
  const offset = take(length * 8);
  return new Float64Array(slab.buffer, offset, length);
}

/** `newIntegers`, for a column of bytes. */
export function newBytes(length: number): Uint8Array {
  if (!isShared(length)) return new Uint8Array(length);
  const offset = take(length);
  return new Uint8Array(slab.buffer, offset, length);
}

/** A working column with twice the room. */
export function doubled(column: Int32Array): Int32Array {
  const longer = newIntegers(column.length * 2);
  longer.set(column);
  return longer;
}

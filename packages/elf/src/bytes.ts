/** Numbers and text as bytes, all little-endian. */

declare const TextEncoder: new () => { encode(text: string): Uint8Array };

/** The bytes of a string that ends at its first zero, and so can hold none. */
export function utf8(text: string): Uint8Array {
  return new TextEncoder().encode(text.replaceAll('\0', '\ufffd'));
}

/** What is written goes at `length`. */
export interface ByteSink {
  length: number;
  /** Gives the bytes, with room for this many more. */
  reserve(count: number): Uint8Array;
}

export class ByteBuffer implements ByteSink {
  bytes = new Uint8Array(256);
  length = 0;

  reserve(count: number): Uint8Array {
    if (this.length + count <= this.bytes.length) return this.bytes;
    const longer = new Uint8Array(2 * (this.length + count));
    longer.set(this.bytes);
    return (this.bytes = longer);
  }

  get written(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }
}

/** The value is a safe integer, of either sign. */
export function setInteger(bytes: Uint8Array, at: number, size: number, value: number): void {
  for (let index = 0; index < size; index++) {
    bytes[at + index] = value;
    value = (value | 0) === value ? value >> 8 : Math.floor(value / 256);
  }
}

export function putByte(buffer: ByteSink, value: number): void {
  buffer.reserve(1)[buffer.length++] = value;
}

export function putInteger(buffer: ByteSink, size: number, value: number): void {
  setInteger(buffer.reserve(size), buffer.length, size, value);
  buffer.length += size;
}

export function putBytes(buffer: ByteSink, bytes: ArrayLike<number>): void {
  buffer.reserve(bytes.length).set(bytes, buffer.length);
  buffer.length += bytes.length;
}

export function putString(buffer: ByteSink, text: string): void {
  putBytes(buffer, utf8(text));
  putByte(buffer, 0);
}

export function unsignedLeb128(value: number | bigint): number[] {
  const bytes: number[] = [];
  let rest = BigInt(value);
  for (; rest >= 0x80n; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
  bytes.push(Number(rest));
  return bytes;
}

export function signedLeb128(value: number | bigint): number[] {
  const bytes: number[] = [];
  let rest = BigInt(value);
  for (; rest >= 0x40n || rest < -0x40n; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
  bytes.push(Number(rest & 0x7fn));
  return bytes;
}

export function putUnsigned(buffer: ByteSink, value: number | bigint): void {
  if (typeof value === 'bigint' || value >= 2 ** 31) return putBytes(buffer, unsignedLeb128(value));
  for (; value >= 0x80; value >>= 7) putByte(buffer, value | 0x80);
  putByte(buffer, value);
}

export function putSigned(buffer: ByteSink, value: number | bigint): void {
  if (typeof value === 'number' && value >= -0x40 && value < 0x40) putByte(buffer, value & 0x7f);
  else putBytes(buffer, signedLeb128(value));
}

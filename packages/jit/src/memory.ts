/** Memory at an address that compiled code has handed over. As in C, nothing can tell whether the address is good. */
import koffi from 'koffi';
import { native } from './native.js';

function checked(address: bigint): bigint {
  if (typeof address !== 'bigint' || address <= 0n) throw new RangeError(`${String(address)} is no address of memory`);
  return address;
}

/** A copy of this process's memory. As in C, a stray address may crash it. */
export function readBytes(address: bigint, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  if (bytes.length > 0) native().copyOut(bytes, checked(address), bytes.length);
  return bytes;
}

/** Copies the bytes into this process's memory. As in C, a stray address may crash it. */
export function writeBytes(address: bigint, bytes: ArrayBufferView): void {
  if (!ArrayBuffer.isView(bytes)) throw new TypeError('the bytes to write must be a typed array or a DataView');
  const plain = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (plain.length > 0) native().copyIn(checked(address), plain, plain.length);
}

/** The UTF-8 at this address, up to a zero byte. */
export function readString(address: bigint): string {
  return koffi.decode.string(checked(address));
}

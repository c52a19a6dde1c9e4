/** Messages are runs of fields: a length, and that many bytes. A compile is synchronous, and so is this. */
import { readSync, writeSync } from 'node:fs';
import type { Socket } from 'node:net';

export const HEADER = 4;

/** The other end has gone. */
export class HungUp extends Error {}

interface WithHandle {
  readonly _handle: { readonly fd: number; setBlocking(blocks: boolean): void };
}

export function encodeFields(fields: readonly (string | Uint8Array)[]): Buffer {
  const parts = fields.flatMap((field) => {
    const [header, bytes] = [Buffer.alloc(HEADER), typeof field === 'string' ? Buffer.from(field) : field];
    header.writeUInt32LE(bytes.length);
    return [header, bytes];
  });
  return Buffer.concat(parts);
}

export class Connection {
  readonly descriptor: number;

  /** The socket must be paused. Node has no public way to its descriptor. */
  constructor(socket: Socket) {
    const handle = (socket as Socket & WithHandle)._handle;
    handle.setBlocking(true);
    this.descriptor = handle.fd;
  }

  send(...fields: (string | Uint8Array)[]): void {
    this.transfer(encodeFields(fields), writeSync);
  }

  receive(): Buffer {
    const length = this.transfer(Buffer.alloc(HEADER), readSync).readUInt32LE();
    return this.transfer(Buffer.allocUnsafe(length), readSync);
  }

  private transfer(
    bytes: Buffer,
    move: (descriptor: number, bytes: Buffer, from: number, count: number, at: null) => number,
  ) {
    for (let done = 0; done < bytes.length;) {
      let count: number;
      try {
        count = move(this.descriptor, bytes, done, bytes.length - done, null);
      } catch (cause) {
        throw new HungUp('the client has gone', { cause });
      }
      if (count === 0) throw new HungUp('the client has gone');
      done += count;
    }
    return bytes;
  }
}

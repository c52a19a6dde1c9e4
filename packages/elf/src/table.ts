import { ByteBuffer, putInteger, setInteger } from './bytes.js';
import type { Label } from './recording.js';

/** A section that is made once all addresses are known. */
export class Table {
  readonly buffer = new ByteBuffer();
  readonly references: { readonly at: number; readonly type: number; readonly label: Label }[] = [];

  refer(size: number, type: number, label: Label): void {
    this.references.push({ at: this.buffer.length, type, label });
    putInteger(this.buffer, size, 0);
  }

  /** Leaves four bytes for the length of what follows, and gives their place. */
  openLength(): number {
    putInteger(this.buffer, 4, 0);
    return this.buffer.length - 4;
  }

  closeLength(at: number): void {
    setInteger(this.buffer.bytes, at, 4, this.buffer.length - at - 4);
  }
}

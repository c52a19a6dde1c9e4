import type { Writer } from '@placement/elf';
import { signedLeb128, unsignedLeb128 } from '@placement/elf/internal';
import { ADDRESS_BYTES, Operation } from './constants.js';

/** Registers below this number have operations of their own. */
const SHORT_REGISTERS = 32;

/** An address's worth of bytes that the linker fills in, before the byte `at`. */
interface Hole {
  readonly at: number;
  readonly label: string;
  /** If it is for the label's thread-local offset: how the assembler is told so. */
  readonly spelling: string | undefined;
}

const NO_HOLES: readonly Hole[] = [];

/** A DWARF expression. */
export class Expression {
  private readonly bytes: number[] = [];
  private holes = NO_HOLES;

  operation(operation: Operation): this {
    return this.byte(operation);
  }

  unsigned(value: number | bigint): this {
    if (value < 0x80) return this.byte(Number(value));
    this.bytes.push(...unsignedLeb128(value));
    return this;
  }

  signed(value: number | bigint): this {
    this.bytes.push(...signedLeb128(value));
    return this;
  }

  relocated(label: string, spelling?: string): this {
    this.holes = [...this.holes, { at: this.bytes.length, label, spelling }];
    return this;
  }

  register(register: number): this {
    if (register < SHORT_REGISTERS) return this.byte(Operation.Register0 + register);
    return this.operation(Operation.Register).unsigned(register);
  }

  pushRegister(register: number, offset: number): this {
    if (register < SHORT_REGISTERS) return this.byte(Operation.BaseRegister0 + register).signed(offset);
    return this.operation(Operation.BaseRegister).unsigned(register).signed(offset);
  }

  pushConstant(value: bigint): this {
    if (value < 0n) return this.operation(Operation.SignedConstant).signed(value);
    return this.operation(Operation.UnsignedConstant).unsigned(value);
  }

  add(offset: number): this {
    if (offset > 0) return this.operation(Operation.PlusUnsigned).unsigned(offset);
    return offset < 0 ? this.pushConstant(BigInt(offset)).operation(Operation.Plus) : this;
  }

  implicitValue(value: bigint, bytes: number): this {
    this.operation(Operation.ImplicitValue).unsigned(bytes);
    for (let index = 0; index < bytes; index++) this.byte(Number((value >> BigInt(8 * index)) & 0xffn));
    return this;
  }

  piece(bits: number): this {
    if (bits % 8 === 0) return this.operation(Operation.Piece).unsigned(bits / 8);
    return this.operation(Operation.BitPiece).unsigned(bits).unsigned(0);
  }

  equals({ bytes, holes }: Expression): boolean {
    if (bytes.length !== this.bytes.length || holes.length !== this.holes.length) return false;
    for (let index = 0; index < bytes.length; index++) if (bytes[index] !== this.bytes[index]) return false;
    return holes.every(({ at, label }, index) => at === this.holes[index].at && label === this.holes[index].label);
  }

  /** With its length before it. */
  write(out: Writer): void {
    const { bytes, holes } = this;
    out.unsigned(bytes.length + holes.length * ADDRESS_BYTES);
    if (holes.length === 0) return out.bytes(bytes);
    let written = 0;
    for (const { at, label, spelling } of holes) {
      out.bytes(bytes.slice(written, at));
      if (spelling === undefined) out.address(ADDRESS_BYTES, label);
      else out.threadOffset(label, spelling);
      written = at;
    }
    out.bytes(bytes.slice(written));
  }

  private byte(value: number): this {
    this.bytes.push(value);
    return this;
  }
}

import { Operation } from './constants.js';

/** Registers below this number have operations of their own. */
const SHORT_REGISTERS = 32;

export function unsignedLeb128(value: number | bigint): number[] {
  const bytes: number[] = [];
  let rest = BigInt(value);
  for (; rest >= 0x80n; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
  bytes.push(Number(rest));
  return bytes;
}

/** A DWARF expression as directives, with the length that must stand before it. */
export class Expression {
  private length = 0;
  private directives = '';
  private pending: number[] = [];

  operation(operation: Operation): this {
    return this.byte(operation);
  }

  unsigned(value: number | bigint): this {
    for (const byte of unsignedLeb128(value)) this.byte(byte);
    return this;
  }

  signed(value: number | bigint): this {
    let rest = BigInt(value);
    for (; rest >= 0x40n || rest < -0x40n; rest >>= 7n) this.byte(Number(rest & 0x7fn) | 0x80);
    return this.byte(Number(rest & 0x7fn));
  }

  /** Eight bytes that the linker fills in. */
  relocated(value: string, directive = '.quad'): this {
    this.flush();
    this.directives += `\t${directive} ${value}\n`;
    this.length += 8;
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

  counted(): string {
    this.flush();
    return `\t.uleb128 ${this.length}\n${this.directives}`;
  }

  private byte(value: number): this {
    this.pending.push(value);
    this.length++;
    return this;
  }

  private flush(): void {
    if (this.pending.length > 0) this.directives += `\t.byte ${this.pending.join(',')}\n`;
    this.pending = [];
  }
}

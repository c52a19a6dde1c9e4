/** Which constants an instruction can hold, and how the others are built. */
import { NONE } from '@placement/contracts';
import { type FloatConstant, floatValue } from '@placement/ir';
import { type Argument, immediate, Line, type View } from '@placement/machine-ir';
import { bitmaskOf } from './encode/bitmask.js';
import { ZR } from './opcodes/operands.js';
import { MOV, MOVK, MOVN, MOVZ } from './opcodes/table.js';

/** Twelve bits, perhaps shifted left by twelve: what `add`, `sub` and `cmp` take. */
export function isArithmeticImmediate(value: number): boolean {
  return value >= 0 && (value < 0x1000 || (value < 0x1000000 && value % 0x1000 === 0));
}

/** Whether a load or a store of this size reaches the offset, in its scaled or its unscaled form. */
export function isAccessOffset(offset: number, size: number): boolean {
  return (offset >= -256 && offset < 256) || (offset > 0 && offset < 0x1000 * size && offset % size === 0);
}

/** Whether `ldp` and `stp` reach the offset, where each of their two accesses has this size. */
export function isPairOffset(offset: number, size: number): boolean {
  return offset % size === 0 && offset >= -64 * size && offset < 64 * size;
}

/** What `and`, `orr` and `eor` take. The value is unsigned. */
export function isLogicalImmediate(value: bigint, width: number): boolean {
  const low = Number(value & 0xffffffffn);
  return bitmaskOf(low, width === 64 ? Number(value >> 32n) : low) !== NONE;
}

/** What `fmov` takes: a sign, four bits of fraction and an exponent from -3 to 4. */
export function isFloatImmediate(constant: FloatConstant): boolean {
  const magnitude = Math.abs(floatValue(constant));
  if (!(magnitude >= 0.125 && magnitude <= 31)) return false;
  return Number.isInteger((magnitude * 16) / 2 ** Math.floor(Math.log2(magnitude)));
}

/** The `n` of `2 ** n`, or -1. */
export function exponentOf(value: bigint): number {
  return value > 0n && (value & (value - 1n)) === 0n ? bitLength(value) - 1 : -1;
}

/** Of an unsigned value of at most 64 bits. */
export function bitLength(value: bigint): number {
  return value > 0xffffffffn ? 64 - Math.clz32(Number(value >> 32n)) : 32 - Math.clz32(Number(value));
}

/** The shortest run of one `mov` and some `movk`s that puts an unsigned value in a register of this view. */
export function moveWide(target: Argument, value: bigint, view: View): Line[] {
  const width = view.size * 8;
  if (value < 0x10000n || isLogicalImmediate(value, width)) return [new Line(MOV(view), [target, immediate(value)])];
  const low = Number(value & 0xffffffffn);
  const high = Number(value >> 32n);
  const chunks = width === 64 ? [low & 0xffff, low >>> 16, high & 0xffff, high >>> 16] : [low & 0xffff, low >>> 16];
  let surplusOfOnes = 0;
  for (const chunk of chunks) surplusOfOnes += Number(chunk === 0xffff) - Number(chunk === 0);
  const filler = surplusOfOnes > 0 ? 0xffff : 0;
  const lines: Line[] = [];
  for (let at = 0; at < chunks.length; at++) {
    const chunk = chunks[at];
    if (chunk === filler) continue;
    const shift = immediate(at * 16);
    if (lines.length > 0) lines.push(new Line(MOVK(view), [target, target, immediate(chunk), shift]));
    else if (filler === 0) lines.push(new Line(MOVZ(view), [target, ZR, immediate(chunk), shift]));
    else lines.push(new Line(MOVN(view), [target, immediate(chunk ^ filler), shift]));
  }
  return lines.length > 0 ? lines : [new Line(MOV(view), [target, immediate(-1)])];
}

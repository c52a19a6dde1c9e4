/** Puts operands in registers. A narrow constant is built with zeros above it, which `significantBits` relies on. */
import { NONE, type ValueId } from '@placement/contracts';
import { bitsOf, bytesOf, floatValue, integer, isLocal } from '@placement/ir';
import type { Constant, FloatConstant, Operand, SymbolAddress } from '@placement/ir';
import { type Argument, def, type Line, pointer, type Register, use, type View, viewOf } from '../code.js';
import { zeroRegister } from '../code.js';
import { isFloatImmediate, moveWide } from '../immediates.js';
import type { Writer } from './writer.js';

/** A larger offset could take a symbol's page out of `adrp`'s reach. */
export const LARGEST_SYMBOL_OFFSET = 2 ** 20;

export function unsignedOf(operand: Operand): bigint | undefined {
  if (isLocal(operand) || operand.kind !== 'integer') return undefined;
  return operand.value >= 0n ? operand.value : BigInt.asUintN(bitsOf(operand.type), operand.value);
}

export function isZero(operand: Operand): boolean {
  if (isLocal(operand)) return false;
  return operand.kind === 'float' ? operand.bits === 0n : operand.kind === 'integer' && operand.value === 0n;
}

export function valueFor(writer: Writer, operand: Operand): ValueId {
  if (!isLocal(operand)) return valueForConstant(writer, operand);
  const object = writer.frameObjectOf(operand);
  return object === NONE ? writer.valueOf(operand) : frameAddressValue(writer, object, 0);
}

function valueForConstant(writer: Writer, operand: Constant): ValueId {
  if (operand.kind === 'undefined') {
    const value = writer.temporary(operand.type);
    writer.code.leaveUndefined(value);
    return value;
  }
  return writer.sharedConstant(keyOf(writer, operand), operand.type, (value) => defineConstant(writer, value, operand));
}

export function frameAddressValue(writer: Writer, object: number, offset: number): ValueId {
  return writer.sharedConstant(`frame ${object} ${offset}`, 'ptr', (value) =>
    writer.frameAddress(value, object, offset),
  );
}

export function register(writer: Writer, operand: Operand, view = viewOf(writer.typeOf(operand))): Register {
  return use(valueFor(writer, operand), view);
}

/** For an integer, in a position where register 31 reads as zero and is not the stack pointer. */
export function registerOrZero(writer: Writer, operand: Operand, view: View): Register | string {
  return isZero(operand) ? zeroRegister(view) : register(writer, operand, view);
}

export function constantRegister(writer: Writer, value: bigint | number, view: View): Register {
  return register(writer, integer(view === 'x' ? 'i64' : 'i32', value));
}

function keyOf(writer: Writer, constant: Exclude<Constant, { kind: 'undefined' }>): string {
  if (constant.kind === 'integer') return `${unsignedOf(constant)}`;
  return constant.kind === 'float' ? `${constant.type} ${constant.bits}` : `@${writer.assembly.expressionOf(constant)}`;
}

/** Emits one instruction of the Problem, whose only operand is the value. */
export function defineConstant(writer: Writer, value: ValueId, constant: Constant): void {
  switch (constant.kind) {
    case 'undefined':
      return writer.code.leaveUndefined(value);
    case 'integer': {
      const bits = unsignedOf(constant) ?? 0n;
      const width = bits > 0xffffffffn ? 64 : 32;
      const target = def(value, width === 64 ? 'x' : 'w');
      if (bits < 0x10000n) writer.emit('mov', target, `#${bits}`);
      else writer.sequence([target], moveWide(target, bits, width));
      return;
    }
    case 'float':
      writer.sequence([def(value, 'd')], floatLines(writer, value, constant));
      return;
    case 'symbol':
      writer.sequence([def(value, 'x')], symbolLines(writer, def(value, 'x'), constant));
      return;
    case 'blockAddress':
      return defineLabel(writer, value, writer.assembly.expressionOf(constant));
  }
}

export function defineLabel(writer: Writer, value: ValueId, label: string): void {
  writer.sequence([def(value, 'x')], labelLines(def(value, 'x'), label));
}

function labelLines(target: Argument, label: string): Line[] {
  return [
    ['adrp', target, label],
    ['add', target, target, `:lo12:${label}`],
  ];
}

function symbolLines(writer: Writer, target: Register, address: SymbolAddress): Line[] {
  const { assembly } = writer;
  const isIndirect = assembly.isIndirect(address.symbol);
  if (!isIndirect && Math.abs(address.offset) < LARGEST_SYMBOL_OFFSET) {
    return labelLines(target, assembly.expressionOf(address));
  }
  const label = assembly.labelOf(address.symbol);
  const fromTable: Line[] = [
    ['adrp', 'x16', `:got:${label}`],
    ['ldr', target, `[x16, :got_lo12:${label}]`],
  ];
  return [...(isIndirect ? fromTable : labelLines(target, label)), ...offsetLines(target, address.offset)];
}

/** Adds to a register in place, within a sequence. */
function offsetLines(target: Argument, offset: number): Line[] {
  if (offset === 0) return [];
  if (offset > 0 && offset < 0x1000) return [['add', target, target, `#${offset}`]];
  return [...moveWide('x16', BigInt.asUintN(64, BigInt(offset)), 64), ['add', target, target, 'x16']];
}

function floatLines(writer: Writer, value: ValueId, constant: FloatConstant): Line[] {
  if (constant.bits === 0n) return [['movi', def(value, 'd'), '#0']];
  const target = def(value, viewOf(constant.type));
  if (isFloatImmediate(constant)) return [['fmov', target, `#${floatValue(constant).toFixed(7)}`]];
  const scratch = constant.type === 'f64' ? 'x16' : 'w16';
  const built = moveWide(scratch, constant.bits, bitsOf(constant.type));
  if (built.length === 1) return [...built, ['fmov', target, scratch]];
  const label = writer.assembly.poolLabelOf(constant.bits, bytesOf(constant.type) === 8 ? 8 : 4);
  return [
    ['adrp', 'x16', label],
    ['ldr', target, `[x16, :lo12:${label}]`],
  ];
}

/** The address alone in a register, in brackets. */
export function pointerTo(writer: Writer, address: Operand): Register {
  return pointer(register(writer, address));
}

/** The bits above a narrow value are unspecified. This says when they are known to be zero, and else fills them. */
import type { ValueId } from '@placement/contracts';
import { type Binary, bitsOf, integer, type Operand } from '@placement/ir';
import { integerOf } from '@placement/lowering';
import { def, type Register, use, type View } from '../code.js';
import { bitLength } from '../immediates.js';
import { emitLoad } from './memory.js';
import { register, unsignedOf } from './values.js';
import type { Writer } from './writer.js';

const DEEPEST = 3;
const WIDEST_PHI = 4;

/** How many low bits of the operand's whole register may be set. Each case is a promise that its selection keeps. */
function significantBits(writer: Writer, operand: Operand, depth = DEEPEST): number {
  const constant = unsignedOf(operand);
  if (constant !== undefined) return bitLength(constant);
  const source = writer.definitionOf(operand);
  if (source === undefined) return 64;
  const bits = bitsOf(writer.typeOf(operand));
  const written = Math.max(bits, 32);
  switch (source.kind) {
    case 'load':
    case 'atomicUpdate':
    case 'compareExchange':
      return bits;
    case 'compare':
      return 1;
    case 'select':
      return written;
    case 'binary':
      return depth === 0 ? written : Math.min(written, binaryBits(writer, source, bits, depth - 1));
    case 'convert':
      if (source.conversion === 'zext') return bitsOf(writer.typeOf(source.value));
      if (source.conversion !== 'trunc') return source.conversion === 'bitcast' ? 64 : written;
      return depth === 0 ? 64 : significantBits(writer, source.value, depth - 1);
    case 'phi': {
      if (depth === 0 || source.values.length > WIDEST_PHI) return 64;
      let most = 0;
      const { values } = source;
      for (let at = 0; at < values.length; at++) most = Math.max(most, significantBits(writer, values[at], depth - 1));
      return most;
    }
    default:
      return 64;
  }
}

function binaryBits(writer: Writer, { operator, left, right }: Binary, bits: number, depth: number): number {
  if (operator === 'lshr') return bits;
  if (operator !== 'and' && operator !== 'or' && operator !== 'xor') return 64;
  const one = significantBits(writer, left, depth);
  const other = significantBits(writer, right, depth);
  return operator === 'and' ? Math.min(one, other) : Math.max(one, other);
}

export function isZeroExtended(writer: Writer, operand: Operand): boolean {
  return significantBits(writer, operand) <= bitsOf(writer.typeOf(operand));
}

/** A register of this view that holds the integer, extended to its width. */
export function extended(writer: Writer, operand: Operand, signed: boolean, view: View): Register {
  const bits = bitsOf(writer.typeOf(operand));
  if (bits >= (view === 'x' ? 64 : 32)) return register(writer, operand, view);
  const constant = signed ? integerOf(operand) : unsignedOf(operand);
  if (constant !== undefined) return register(writer, integer(view === 'x' ? 'i64' : 'i32', constant));
  if (significantBits(writer, operand) <= (signed ? bits - 1 : bits)) return register(writer, operand, view);
  const value = writer.temporary('i64');
  extendInto(writer, value, operand, signed, view);
  return use(value, view);
}

export function extendInto(writer: Writer, value: ValueId, operand: Operand, signed: boolean, view: View): void {
  const bits = bitsOf(writer.typeOf(operand));
  const load = signed ? writer.foldableLoad(operand) : undefined;
  if (load !== undefined) return emitLoad(writer, def(value, view), load, true);
  if (signed) return writer.emit('sbfx', def(value, view), register(writer, operand, view), '#0', `#${bits}`);
  if (bits === 32) return writer.emit('mov', def(value, 'w'), register(writer, operand, 'w'));
  writer.emit('and', def(value, 'w'), register(writer, operand, 'w'), `#${2 ** bits - 1}`);
}

/** The bits above a narrow value are unspecified. This says when they are known to be zero, and else fills them. */
import { NONE, type ValueId } from '@placement/contracts';
import { bitsOf, isBinary, isConversion, Op, type SsaOperand } from '@placement/ir';
import { immediate, type View } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { bitLength } from '../immediates.js';
import { W } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { emitLoad } from './memory.js';
import { integerValue, valueFor } from './values.js';

const DEEPEST = 3;
const WIDEST_PHI = 4;

/** How many low bits of the operand's whole register may be set. Each case is a promise that its selection keeps. */
function significantBits(selection: Selection, operand: SsaOperand, depth = DEEPEST): number {
  const { ssa } = selection;
  const constant = ssa.unsignedOf(operand);
  if (constant !== undefined) return bitLength(constant);
  const step = selection.uses.definitionOf(operand);
  if (step === NONE) return 64;
  const op = ssa.opOf(step);
  const bits = bitsOf(ssa.typeOf(operand));
  const written = Math.max(bits, 32);
  switch (op) {
    case Op.Load:
    case Op.AtomicUpdate:
    case Op.CompareExchange:
    case Op.Vector:
      return bits;
    case Op.Compare:
      return 1;
    case Op.Zext:
      return bitsOf(ssa.typeOf(ssa.inputOf(step)));
    case Op.Trunc:
      return depth === 0 ? 64 : significantBits(selection, ssa.inputOf(step), depth - 1);
    case Op.Lshr:
      return depth === 0 ? written : bits;
    case Op.And:
    case Op.Or:
    case Op.Xor: {
      if (depth === 0) return written;
      const one = significantBits(selection, ssa.leftOf(step), depth - 1);
      const other = significantBits(selection, ssa.rightOf(step), depth - 1);
      return Math.min(written, op === Op.And ? Math.min(one, other) : Math.max(one, other));
    }
    case Op.Phi: {
      if (depth === 0 || ssa.operandCount(step) > WIDEST_PHI) return 64;
      let most = 0;
      for (let at = ssa.operandCount(step) - 1; at >= 0; at--) {
        most = Math.max(most, significantBits(selection, ssa.operand(step, at), depth - 1));
      }
      return most;
    }
    default:
      return op === Op.Select || isBinary(op) || (isConversion(op) && op !== Op.Bitcast) ? written : 64;
  }
}

export function isZeroExtended(selection: Selection, operand: SsaOperand): boolean {
  return significantBits(selection, operand) <= bitsOf(selection.ssa.typeOf(operand));
}

/** A value that holds the integer, extended to the view's width. */
export function extended(selection: Selection, view: View, operand: SsaOperand, signed: boolean): ValueId {
  const { ssa } = selection;
  const bits = bitsOf(ssa.typeOf(operand));
  if (bits >= view.size * 8) return valueFor(selection, operand);
  const constant = signed ? ssa.integerOf(operand) : ssa.unsignedOf(operand);
  if (constant !== undefined) return integerValue(selection, constant, view);
  if (significantBits(selection, operand) <= (signed ? bits - 1 : bits)) return valueFor(selection, operand);
  const value = selection.temporary('i64');
  extendInto(selection, view, value, operand, signed);
  return value;
}

export function extendInto(selection: Selection, view: View, to: ValueId, operand: SsaOperand, signed: boolean): void {
  const { ssa, code } = selection;
  const bits = bitsOf(ssa.typeOf(operand));
  const load = signed ? selection.foldableLoad(operand) : NONE;
  if (load !== NONE) emitLoad(selection, view, to, load, true);
  else if (signed) code.emit(rows.SBFX(view), to, valueFor(selection, operand), immediate(0), immediate(bits));
  else if (bits === 32) code.emit(rows.MOV(W), to, valueFor(selection, operand));
  else code.emit(rows.AND(W), to, valueFor(selection, operand), immediate((1 << bits) - 1));
}

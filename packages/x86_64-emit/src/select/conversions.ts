import { Constraint, NONE, type ValueId } from '@placement/contracts';
import { conversionOf, isFloat, type LocalId, Op, type SsaOperand } from '@placement/ir';
import { immediate, operand } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import type { Sized } from '../opcodes/forms.js';
import { AND, FLOAT_RESIZE, FLOAT_TO_INTEGER, INTEGER_TO_FLOAT, NEG, SIGN_EXTEND } from '../opcodes/table.js';
import { TRANSFER, ZERO_EXTEND, ZERO_VECTOR } from '../opcodes/table.js';
import { memoryAt } from './addresses.js';
import { isCompound } from './comparisons.js';
import { NOUGHT, registerOf } from './constants.js';
import { registerWidthOf, widthOf } from './forms.js';
import { isZeroExtended } from './known-zeros.js';
import { emitLoad } from './memory.js';
import { foldablePointerOf, placeOf } from './sources.js';
import { maskLaneOf } from './vectors/lanes.js';
import { selectX87Operation, selectX87Rounding, selectX87Truncation } from './x87.js';

export function selectConversion(selection: Selection, op: Op, result: LocalId, input: SsaOperand): void {
  const { ssa } = selection;
  const target = selection.valueOf(result);
  const width = registerWidthOf(selection, result);
  switch (op) {
    case Op.Trunc:
      return selection.alias(result, registerOf(selection, input));
    case Op.Zext:
      if (isZeroExtended(selection, input)) return selection.alias(result, registerOf(selection, input));
      return emitZeroExtension(selection, target, input);
    case Op.Sext: {
      const lane = maskLaneOf(selection, input);
      const isWhole = lane !== NONE && ssa.typeOf(ssa.result(lane)) === ssa.typeOf(result);
      return isWhole
        ? selection.alias(result, selection.valueOf(ssa.result(lane)))
        : emitSignExtension(selection, target, input, width);
    }
    case Op.Bitcast: {
      const keepsClass = isFloat(ssa.typeOf(input)) === isFloat(ssa.typeOf(result));
      if (keepsClass) return selection.alias(result, registerOf(selection, input));
      const pointer = foldablePointerOf(selection, input);
      if (pointer !== NONE) emitLoad(selection, result, memoryAt(selection, pointer));
      else selection.code.emit(TRANSFER(width), target, registerOf(selection, input));
      return;
    }
    case Op.Fptrunc:
      if (ssa.typeOf(input) === 'f80') return selectX87Rounding(selection, result, input);
      return emitInPlace(selection, FLOAT_RESIZE(width), target, input);
    case Op.Fpext:
      if (ssa.typeOf(result) === 'f80') return selectX87Operation(selection);
      return emitInPlace(selection, FLOAT_RESIZE(width), target, input);
    case Op.Fptosi:
      if (ssa.typeOf(input) === 'f80') return selectX87Truncation(selection, result, input);
      return emitConversion(selection, FLOAT_TO_INTEGER(width), target, input);
    case Op.Sitofp:
      if (ssa.typeOf(result) === 'f80') return selectX87Operation(selection);
      return emitIntoCleared(selection, INTEGER_TO_FLOAT(width), target, input);
    default:
      throw selection.refusal(`lowering has left \`${conversionOf(op)}\`, which x86_64 lacks`);
  }
}

/** By the row for the input's width. */
export function emitConversion(selection: Selection, rows: Sized, result: ValueId, input: SsaOperand): void {
  const width = widthOf(selection, input);
  selection.code.emit(rows(width), result, placeOf(selection, input, width));
}

/**
 * For a row that keeps the rest of its result's register, and so waits for whatever last wrote there. It has to wait
 * for its input anyway.
 */
export function emitInPlace(selection: Selection, rows: Sized, result: ValueId, input: SsaOperand): void {
  const row = rows(widthOf(selection, input));
  const value = registerOf(selection, input);
  selection.code.begin(row.name).def(result, Constraint.Tied, 1).use(value).line(row, operand(0), operand(1));
}

/** The same, where the input is an integer. The processor knows that a cleared register waits for nothing. */
function emitIntoCleared(selection: Selection, rows: Sized, result: ValueId, input: SsaOperand): void {
  const { code } = selection;
  const width = widthOf(selection, input);
  const place = placeOf(selection, input, width);
  code.begin(rows(width).name).def(result).line(ZERO_VECTOR, operand(0), NOUGHT);
  if (typeof place === 'number') code.use(place, Constraint.Any);
  code.line(rows(width), operand(0), typeof place === 'number' ? operand(1) : code.address(place));
}

function emitZeroExtension(selection: Selection, result: ValueId, input: SsaOperand): void {
  const compare = selection.definitionAs(Op.Compare, input);
  const isClean = selection.ssa.typeOf(input) !== 'i1' || (compare !== NONE && !isCompound(selection, compare));
  if (isClean) emitConversion(selection, ZERO_EXTEND, result, input);
  else selection.code.emit(AND.inRegister(4), result, registerOf(selection, input), immediate(1));
}

function emitSignExtension(selection: Selection, result: ValueId, input: SsaOperand, width: 4 | 8): void {
  if (selection.ssa.typeOf(input) !== 'i1') emitConversion(selection, SIGN_EXTEND(width), result, input);
  else selection.code.emit(NEG(width), result, extendedTo32Bits(selection, input, false));
}

/** As the ABI passes a narrow integer. */
export function extendedTo32Bits(selection: Selection, input: SsaOperand, isSigned: boolean): ValueId {
  const isWide = widthOf(selection, input) >= 4;
  if (isWide || (!isSigned && isZeroExtended(selection, input))) return registerOf(selection, input);
  const result = selection.temporary('i32');
  if (isSigned) emitSignExtension(selection, result, input, 4);
  else emitZeroExtension(selection, result, input);
  return result;
}

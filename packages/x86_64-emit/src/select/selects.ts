import { NONE } from '@placement/contracts';
import { isFloat, Op, type StepId } from '@placement/ir';
import type { Selection } from '@placement/select';
import { CMOV, FLOAT_CMOV, FLOAT_MAX, FLOAT_MIN, type Sized } from '../opcodes.js';
import { selectCondition } from './comparisons.js';
import { registerOf } from './constants.js';
import { selectFloatBinary } from './floats.js';
import { registerWidthOf } from './forms.js';
import { placeOf } from './sources.js';

export function selectSelect(selection: Selection, select: StepId): void {
  const { ssa, code } = selection;
  const [result, whenTrue, whenFalse] = [ssa.result(select), ssa.whenTrueOf(select), ssa.whenFalseOf(select)];
  const isOfFloats = isFloat(ssa.typeOf(result));
  const extremum = isOfFloats ? extremumOf(selection, select) : undefined;
  if (extremum !== undefined) return selectFloatBinary(selection, extremum, result, whenTrue, whenFalse);
  const width = registerWidthOf(selection, result);
  // Arithmetic on an address would spoil the flags, so the inputs come first.
  const kept = registerOf(selection, whenFalse);
  const moved = isOfFloats ? registerOf(selection, whenTrue) : placeOf(selection, whenTrue, width);
  const condition = selectCondition(selection, ssa.conditionOf(select));
  code.emit(isOfFloats ? FLOAT_CMOV(condition) : CMOV(condition)(width), selection.valueOf(result), kept, moved);
}

/** `min` is `a < b ? a : b` exactly, for NaNs and for zeros of either sign too, and `max` is likewise. */
function extremumOf(selection: Selection, select: StepId): Sized | undefined {
  const { ssa } = selection;
  const compare = selection.definitionAs(Op.Compare, ssa.conditionOf(select));
  const predicate = compare === NONE ? undefined : ssa.predicateOf(compare);
  if (predicate !== 'folt' && predicate !== 'fogt') return undefined;
  const side = ssa.leftOf(compare) === ssa.whenTrueOf(select) ? 0 : 1;
  if (ssa.operand(compare, side) !== ssa.whenTrueOf(select)) return undefined;
  if (ssa.operand(compare, 1 - side) !== ssa.whenFalseOf(select)) return undefined;
  return (predicate === 'folt') === (side === 0) ? FLOAT_MIN : FLOAT_MAX;
}

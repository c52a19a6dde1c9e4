import { Constraint } from '@placement/contracts';
import { type FloatType, isFloat, isLocal, type Operand, type Select } from '@placement/ir';
import { OPPOSITE } from '../conditions.js';
import { conditionalMove, Flags, FLOAT_MAX, FLOAT_MIN, type Operation } from '../operations.js';
import { selectCondition } from './comparisons.js';
import { registerOf } from './constants.js';
import { type Context, registerWidthOf, sequence, update, widthOf } from './forms.js';
import { placeOf } from './sources.js';

export function selectSelect(context: Context, select: Select): void {
  const type = context.typeOf(select.result);
  if (isFloat(type)) return selectFloatSelect(context, select, type);
  const width = registerWidthOf(type);
  // Arithmetic on an address would spoil the flags, so the inputs come first.
  const kept = registerOf(context, select.whenFalse);
  const moved = placeOf(context, select.whenTrue, width);
  const condition = selectCondition(context, select.condition);
  update(context, conditionalMove(condition, width), context.valueOf(select.result), kept, moved);
}

function selectFloatSelect(context: Context, select: Select, type: FloatType): void {
  const result = context.valueOf(select.result);
  const extremum = extremumOf(context, select, type);
  if (extremum !== undefined) {
    const first = registerOf(context, select.whenTrue);
    update(context, extremum, result, first, placeOf(context, select.whenFalse, widthOf(type)));
    return;
  }
  const kept = registerOf(context, select.whenFalse);
  const moved = registerOf(context, select.whenTrue);
  const skip = OPPOSITE[selectCondition(context, select.condition)];
  const code = sequence('select', (names) => [`j${skip} 1f`, `movaps ${names.at(2)},${names.at(0)}`, '1:'], Flags.Read);
  context.code.emit(code).def(result, Constraint.Tied, 1).use(kept).use(moved);
}

/** `min` is `a < b ? a : b` exactly, for NaNs and for zeros of either sign too, and `max` is likewise. */
function extremumOf(
  context: Context,
  { condition, whenTrue, whenFalse }: Select,
  type: FloatType,
): Operation | undefined {
  const compare = context.definitionOf(condition);
  if (compare?.kind !== 'compare' || (compare.predicate !== 'folt' && compare.predicate !== 'fogt')) return undefined;
  const isLess = compare.predicate === 'folt';
  if (isSame(compare.left, whenTrue) && isSame(compare.right, whenFalse)) return (isLess ? FLOAT_MIN : FLOAT_MAX)[type];
  if (isSame(compare.right, whenTrue) && isSame(compare.left, whenFalse)) return (isLess ? FLOAT_MAX : FLOAT_MIN)[type];
  return undefined;
}

function isSame(a: Operand, b: Operand): boolean {
  if (isLocal(a) || isLocal(b)) return a === b;
  return a.kind === 'float' && b.kind === 'float' && a.type === b.type && a.bits === b.bits;
}

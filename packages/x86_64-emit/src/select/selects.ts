import { NONE, type ValueId } from '@placement/contracts';
import { isFloat, isLocal, Op, type SsaOperand, type StepId } from '@placement/ir';
import type { Input, Selection } from '@placement/select';
import type { Sized } from '../opcodes/forms.js';
import { CMOV, FLOAT_CMOV, FLOAT_MAX, FLOAT_MIN, TRANSFER } from '../opcodes/table.js';
import { BINARY, type Binary, FLOAT_MASK, MASK_TESTS, WITHOUT_SLOTS } from '../opcodes/sse.js';
import { selectCondition } from './comparisons.js';
import { pooled, registerOf } from './constants.js';
import { selectFloatBinary } from './floats.js';
import { registerWidthOf, widthOf } from './forms.js';
import { placeOf } from './sources.js';
import { maskLaneOf, spreadMaskLane } from './vectors/lanes.js';

const onScalars = (mnemonic: Binary) => WITHOUT_SLOTS(BINARY(mnemonic));

export function selectSelect(selection: Selection, select: StepId): void {
  const { ssa, code } = selection;
  const result = ssa.result(select);
  if (isFloat(ssa.typeOf(result))) return selectBetweenFloats(selection, select);
  const width = registerWidthOf(selection, result);
  // Arithmetic on an address would spoil the flags, so the inputs come first.
  const kept = registerOf(selection, ssa.whenFalseOf(select));
  const moved = placeOf(selection, ssa.whenTrueOf(select), width);
  code.emit(CMOV(selectCondition(selection, ssa.conditionOf(select)))(width), selection.valueOf(result), kept, moved);
}

function selectBetweenFloats(selection: Selection, select: StepId): void {
  const { ssa } = selection;
  const result = ssa.result(select);
  if (widthOf(selection, result) > 8) return selectByBranch(selection, select);
  const lane = maskLaneOf(selection, ssa.conditionOf(select));
  if (lane !== NONE)
    return selectByMask(selection, select, spreadMaskLane(selection, lane, widthOf(selection, result)));
  const compare = selection.definitionAs(Op.Compare, ssa.conditionOf(select));
  const compared = compare === NONE ? undefined : ssa.typeOf(ssa.leftOf(compare));
  if (compared !== 'f32' && compared !== 'f64') return selectInIntegers(selection, select);
  const extremum = extremumOf(selection, select, compare);
  if (extremum !== undefined) {
    return selectFloatBinary(selection, extremum, result, ssa.whenTrueOf(select), ssa.whenFalseOf(select));
  }
  const mask = maskOf(selection, compare, widthOf(selection, result));
  if (mask === NONE) selectInIntegers(selection, select);
  else selectByMask(selection, select, mask);
}

/** For what fills a vector register. */
function selectByBranch(selection: Selection, select: StepId): void {
  const { ssa, code } = selection;
  const kept = registerOf(selection, ssa.whenFalseOf(select));
  const moved = registerOf(selection, ssa.whenTrueOf(select));
  const condition = selectCondition(selection, ssa.conditionOf(select));
  code.emit(FLOAT_CMOV(condition), selection.valueOf(ssa.result(select)), kept, moved);
}

/** Only the integer registers have a conditional move. */
function selectInIntegers(selection: Selection, select: StepId): void {
  const { ssa, code } = selection;
  const width = registerWidthOf(selection, ssa.result(select));
  const kept = bitsOfFloat(selection, ssa.whenFalseOf(select), width);
  const moved = bitsOfFloat(selection, ssa.whenTrueOf(select), width);
  const chosen = selection.compute(CMOV(selectCondition(selection, ssa.conditionOf(select)))(width), kept, moved);
  code.emit(TRANSFER(width), selection.valueOf(ssa.result(select)), chosen);
}

function bitsOfFloat(selection: Selection, float: SsaOperand, width: 4 | 8): ValueId {
  const bits = constantBitsOf(selection, float);
  if (bits !== undefined) return registerOf(selection, selection.ssa.integer('i64', bits));
  return selection.compute(TRANSFER(width), registerOf(selection, float));
}

function constantBitsOf({ ssa }: Selection, float: SsaOperand): bigint | undefined {
  const constant = isLocal(float) ? undefined : ssa.constantOf(float);
  return constant?.kind === 'float' ? constant.bits : undefined;
}

/** Ones in the lowest `width` bytes if the compare holds, and else zeros. `NONE` if no one instruction tells. */
function maskOf(selection: Selection, compare: StepId, width: number): ValueId {
  const { ssa, code } = selection;
  const predicate = MASK_TESTS[ssa.predicateOf(compare)];
  if (predicate === undefined) return NONE;
  const first = ssa.operand(compare, predicate.swaps ? 1 : 0);
  const second = ssa.operand(compare, predicate.swaps ? 0 : 1);
  const compared = widthOf(selection, first);
  const mask = selection.temporary(ssa.typeOf(first));
  const inputs = [registerOf(selection, first), placeOf(selection, second, compared)];
  code.emit(FLOAT_MASK(predicate.test)(compared), mask, ...inputs);
  if (compared >= width) return mask;
  const widened = selection.temporary('f64');
  code.emit(onScalars('unpcklps'), widened, mask, mask);
  return widened;
}

function selectByMask(selection: Selection, select: StepId, mask: ValueId): void {
  const { ssa, code } = selection;
  const result = selection.valueOf(ssa.result(select));
  const [whenTrue, whenFalse] = [ssa.whenTrueOf(select), ssa.whenFalseOf(select)];
  const [trueBits, falseBits] = [constantBitsOf(selection, whenTrue), constantBitsOf(selection, whenFalse)];
  const source = (arm: SsaOperand, bits?: bigint): Input =>
    bits === undefined ? registerOf(selection, arm) : pooled(selection, bits, 16);
  const masked = (mnemonic: Binary, arm: Input, value = selection.temporary(ssa.typeOf(whenTrue))): ValueId => {
    code.emit(onScalars(mnemonic), value, mask, arm);
    return value;
  };
  if (falseBits === 0n) masked('andps', source(whenTrue, trueBits), result);
  else if (trueBits === 0n) masked('andnps', source(whenFalse, falseBits), result);
  else if (trueBits !== undefined && falseBits !== undefined) {
    const difference = masked('andps', pooled(selection, trueBits ^ falseBits, 16));
    code.emit(onScalars('xorps'), result, difference, pooled(selection, falseBits, 16));
  } else {
    const taken = masked('andps', source(whenTrue, trueBits));
    code.emit(onScalars('orps'), result, masked('andnps', source(whenFalse, falseBits)), taken);
  }
}

/** `min` is `a < b ? a : b` exactly, for NaNs and for zeros of either sign too, and `max` is likewise. */
function extremumOf({ ssa }: Selection, select: StepId, compare: StepId): Sized | undefined {
  const predicate = ssa.predicateOf(compare);
  if (predicate !== 'folt' && predicate !== 'fogt') return undefined;
  const side = ssa.leftOf(compare) === ssa.whenTrueOf(select) ? 0 : 1;
  if (ssa.operand(compare, side) !== ssa.whenTrueOf(select)) return undefined;
  if (ssa.operand(compare, 1 - side) !== ssa.whenFalseOf(select)) return undefined;
  return (predicate === 'folt') === (side === 0) ? FLOAT_MIN : FLOAT_MAX;
}

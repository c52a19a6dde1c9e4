import { NONE, type ValueId } from '@placement/contracts';
import { type LocalId, Op, type SsaOperand } from '@placement/ir';
import { immediate } from '@placement/machine-ir';
import type { Input, Selection } from '@placement/select';
import type { Sized } from '../opcodes/forms.js';
import { ROL, ROR, SHL, SHLD, SHRD } from '../opcodes/table.js';
import type { Width } from '../syntax.js';
import { multiplyByConstant } from './addresses.js';
import { registerOf } from './constants.js';
import { describing, type Intrinsic, registerWidthOf, widthOf } from './forms.js';

/** The only bits of a count that the processor reads. */
function countMaskOf(width: Width): bigint {
  return width === 8 ? 63n : 31n;
}

/** The count's register, without the steps that leave those bits as they are. */
export function countOf(selection: Selection, count: SsaOperand, width: Width): ValueId {
  const { ssa, uses } = selection;
  const read = countMaskOf(width);
  for (let step = uses.definitionOf(count); step !== NONE; step = uses.definitionOf(count)) {
    const isMask = ssa.opOf(step) === Op.And && ((ssa.integerOf(ssa.rightOf(step)) ?? 0n) & read) === read;
    if (!isMask && (ssa.opOf(step) !== Op.Zext || ssa.typeOf(ssa.inputOf(step)) === 'i1')) break;
    count = ssa.operand(step, 0);
    if (uses.countOf(ssa.result(step)) > 1) break;
  }
  return registerOf(selection, count);
}

function placesOf(selection: Selection, count: SsaOperand, width: Width): Input {
  const constant = selection.ssa.integerOf(count);
  return constant === undefined ? countOf(selection, count, width) : immediate(constant & countMaskOf(width));
}

/** A narrow value goes left in 32 bits, but right only in its own width. */
export function selectShift(
  selection: Selection,
  rows: Sized,
  result: LocalId,
  input: SsaOperand,
  count: SsaOperand,
): void {
  const { ssa, code } = selection;
  const width = (rows === SHL ? registerWidthOf : widthOf)(selection, result);
  const target = selection.valueOf(result);
  const value = registerOf(selection, input);
  const constant = ssa.numberOf(count) ?? 0;
  if (rows === SHL && constant >= 1 && constant <= 3)
    return multiplyByConstant(selection, target, value, 1 << constant, width);
  const places = placesOf(selection, count, width);
  code.emit(rows(width), target, value, places);
  const setsFlags = typeof places !== 'number' && places.offset !== 0 && rows !== ROL && rows !== ROR;
  if (setsFlags && width === widthOf(selection, result)) code.nameFlags(describing(result));
}

export function selectFunnelShift(selection: Selection, { name, results: [result], inputs }: Intrinsic): void {
  const [high, low, count] = inputs;
  const isLeft = name === 'fshl';
  if (high === low) return selectShift(selection, isLeft ? ROL : ROR, result, high, count);
  const width = widthOf(selection, result);
  const kept = registerOf(selection, isLeft ? high : low);
  const entering = registerOf(selection, isLeft ? low : high);
  const places = placesOf(selection, count, width);
  selection.code.emit((isLeft ? SHLD : SHRD)(width), selection.valueOf(result), kept, entering, places);
}

/** Sums and products of integers, with the extensions, products and shifts that their instructions can take in. */
import { NONE, type ValueId } from '@placement/contracts';
import type { SsaOperand, StepId } from '@placement/ir';
import { immediate } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { half, type Lanes, lowHalf, whole } from '../../opcodes/vector/lanes.js';
import * as rows from '../../opcodes/vector/table.js';
import { computed, constantBits, diesHere, extensionIn, registerFor, registersFor } from './operands.js';
import { solelyBy, soleShiftIn } from './operands.js';
import { emitPairedHalves, extendedPair, longDistanceBy, longProductBy, signOfIntrinsic } from './widening.js';

type Sum = 'add' | 'sub';

export function selectSum(selection: Selection, result: ValueId, step: StepId, sum: Sum, bits: number): void {
  const { ssa, code } = selection;
  const [left, right] = ssa.argumentsOf(step);
  if (sum === 'sub' && constantBits(ssa, left) === 0n) {
    return void code.emit(rows.UNARY('neg', whole(bits)), result, registerFor(selection, right));
  }
  if (accumulates(selection, result, sum, left, right, bits)) return;
  if (sum === 'add' && accumulates(selection, result, sum, right, left, bits)) return;
  const pair = extendedPair(selection, left, right, bits);
  if (pair !== undefined) {
    return emitPairedHalves(selection, (lanes) => rows.LONG(`${pair.sign}${sum}l`, lanes), bits / 2, [result], pair);
  }
  const isSwapped = sum === 'add' && extensionIn(selection, right, bits) === undefined;
  const [wide, term] = isSwapped ? [right, left] : [left, right];
  const extension = extensionIn(selection, term, bits);
  if (extension === undefined)
    code.emit(rows.BINARY(sum, whole(bits)), result, ...registersFor(selection, left, right));
  else {
    const row = rows.WIDE(`${extension.sign}${sum}w`, half(bits / 2, extension.isHigh === true));
    code.emit(row, result, ...registersFor(selection, wide, extension.source));
  }
}

/** Emits an instruction that makes the term and adds it to the total in place, or else emits nothing and gives false. */
function accumulates(
  selection: Selection,
  result: ValueId,
  sum: Sum,
  total: SsaOperand,
  term: SsaOperand,
  bits: number,
): boolean {
  const { ssa, code } = selection;
  const step = selection.soleDefinitionOf(term);
  if (step === NONE || !diesHere(selection, total)) return false;
  const ending = sum === 'add' ? 'a' : 's';
  const long = longProductBy(selection, step, bits);
  if (long !== undefined) {
    const row = (lanes: Lanes) => rows.LONG_TERNARY(`${long.sign}ml${ending}l`, lanes);
    emitPairedHalves(selection, row, bits / 2, [result, registerFor(selection, total)], long);
    return true;
  }
  if (bits < 64 && solelyBy(selection, term, 'mul', bits) !== NONE) {
    const inputs = registersFor(selection, total, ...ssa.argumentsOf(step));
    code.emit(rows.TERNARY(`ml${ending}`, whole(bits)), result, ...inputs);
    return true;
  }
  if (sum === 'sub') return false;
  const distance = longDistanceBy(selection, step, bits);
  if (distance !== undefined) {
    const row = (lanes: Lanes) => rows.LONG_TERNARY(`${distance.sign}abal`, lanes);
    emitPairedHalves(selection, row, bits / 2, [result, registerFor(selection, total)], distance);
    return true;
  }
  const sign = signOfIntrinsic(selection, step, 'addlp', `v${128 / bits}i${bits}`);
  if (sign !== undefined) {
    const inputs = registersFor(selection, total, ssa.operand(step, 0));
    code.emit(rows.ADD_PAIR_SUMS(`${sign}adalp`, whole(bits / 2)), result, ...inputs);
    return true;
  }
  const logical = soleShiftIn(selection, term, 'lshr_all', bits);
  const shift = logical ?? soleShiftIn(selection, term, 'ashr_all', bits);
  if (shift === undefined) return false;
  const row = rows.RIGHT_SHIFT_INTO(logical === undefined ? 'ssra' : 'usra', whole(bits));
  code.emit(row, result, ...registersFor(selection, total, shift.source), immediate(shift.count));
  return true;
}

/** Emits the step if it is a distance between narrower lanes, or else emits nothing and gives false. */
export function selectLongDistance(selection: Selection, result: ValueId, step: StepId, bits: number): boolean {
  const distance = longDistanceBy(selection, step, bits);
  if (distance === undefined) return false;
  emitPairedHalves(selection, (lanes) => rows.LONG(`${distance.sign}abdl`, lanes), bits / 2, [result], distance);
  return true;
}

export function selectProduct(selection: Selection, result: ValueId, step: StepId, bits: number): void {
  const { ssa, code } = selection;
  const long = longProductBy(selection, step, bits);
  if (long !== undefined) {
    return emitPairedHalves(selection, (lanes) => rows.LONG(`${long.sign}mull`, lanes), bits / 2, [result], long);
  }
  const [left, right] = registersFor(selection, ...ssa.argumentsOf(step));
  if (bits < 64) return void code.emit(rows.BINARY('mul', whole(bits)), result, left, right);
  // NEON has no such product, so it is that of the low words, plus the two cross products shifted up.
  const swapped = computed(selection, rows.UNARY('rev64', whole(32)), right);
  const crossed = computed(selection, rows.BINARY('mul', whole(32)), left, swapped);
  const summed = computed(selection, rows.PAIR_SUMS('uaddlp', whole(32)), crossed);
  const raised = computed(selection, rows.LEFT_SHIFT('shl', whole(64)), summed, immediate(32));
  const lows = [left, right].map((factor) => computed(selection, rows.NARROW('xtn', lowHalf(32)), factor));
  code.emit(rows.LONG_TERNARY('umlal', lowHalf(32)), result, raised, ...lows);
}

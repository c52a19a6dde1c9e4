/** Logic, selects and shifts. */
import { NONE, type ValueId } from '@placement/contracts';
import { lanesOfBits, type SsaOperand, type StepId } from '@placement/ir';
import { immediate } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { W } from '../../opcodes/operands.js';
import { NEG } from '../../opcodes/table.js';
import { whole } from '../../opcodes/vector/lanes.js';
import * as rows from '../../opcodes/vector/table.js';
import { valueFor } from '../values.js';
import { ANY_WIDTH, computed, constantBits, constantRegister, diesHere, extensionIn, madeBy } from './operands.js';
import { registerFor, registersFor, solelyBy, soleShiftIn } from './operands.js';
import { emitExtension } from './widening.js';

const ALL_ONES = (1n << 128n) - 1n;

/** What the operand is the inverse of, or `undefined`. */
function invertedIn(selection: Selection, operand: SsaOperand): SsaOperand | undefined {
  const step = madeBy(selection, operand, 'not', ANY_WIDTH);
  return step === NONE ? undefined : selection.ssa.operand(step, 0);
}

function emitLogic(
  selection: Selection,
  mnemonic: 'and' | 'bic' | 'orr' | 'orn',
  result: ValueId,
  ...inputs: SsaOperand[]
): void {
  selection.code.emit(rows.BINARY(mnemonic, whole(8)), result, ...registersFor(selection, ...inputs));
}

export function selectAndOr(selection: Selection, result: ValueId, step: StepId, isAnd: boolean, bits: number): void {
  const operands = selection.ssa.argumentsOf(step);
  for (const [one, other] of [operands, operands.toReversed()]) {
    const inverted = invertedIn(selection, other);
    if (inverted !== undefined) return emitLogic(selection, isAnd ? 'bic' : 'orn', result, one, inverted);
    if (!isAnd && (blends(selection, result, one, other) || joinsShifts(selection, result, one, other, bits))) return;
  }
  emitLogic(selection, isAnd ? 'and' : 'orr', result, ...operands);
}

/** `(mask & one) | (other & ~mask)`, which is how clang writes `vbsl`. */
function blends(selection: Selection, result: ValueId, kept: SsaOperand, rest: SsaOperand): boolean {
  const { ssa } = selection;
  const [masked, plain] = [solelyBy(selection, kept, 'and', ANY_WIDTH), solelyBy(selection, rest, 'and', ANY_WIDTH)];
  const cleared = plain === NONE ? solelyBy(selection, rest, 'and_not', ANY_WIDTH) : plain;
  if (masked === NONE || cleared === NONE) return false;
  const [terms, others] = [ssa.argumentsOf(masked), ssa.argumentsOf(cleared)];
  for (const at of plain === NONE ? [1] : [0, 1]) {
    const mask = plain === NONE ? others[at] : invertedIn(selection, others[at]);
    if (mask === undefined || !terms.includes(mask)) continue;
    selectBlend(selection, result, [mask, terms[1 - terms.indexOf(mask)], others[1 - at]]);
    return true;
  }
  return false;
}

/** A rotation or a funnel shift. */
function joinsShifts(
  selection: Selection,
  result: ValueId,
  raised: SsaOperand,
  lowered: SsaOperand,
  bits: number,
): boolean {
  const up = soleShiftIn(selection, raised, 'shl_all', bits);
  const down = soleShiftIn(selection, lowered, 'lshr_all', bits);
  if (up === undefined || down === undefined || up.count + down.count !== bits) return false;
  const inputs = registersFor(selection, raised, down.source);
  selection.code.emit(rows.RIGHT_SHIFT_INTO('sri', whole(bits)), result, ...inputs, immediate(down.count));
  return true;
}

/** There is an instruction that overwrites each of the three. */
export function selectBlend(
  selection: Selection,
  result: ValueId,
  [mask, ifSet, ifClear]: readonly SsaOperand[],
): void {
  const { ssa, code } = selection;
  const inverted = invertedIn(selection, mask);
  if (inverted !== undefined) return selectBlend(selection, result, [inverted, ifClear, ifSet]);
  if (constantBits(ssa, ifClear) === 0n) return emitLogic(selection, 'and', result, ifSet, mask);
  if (constantBits(ssa, ifSet) === 0n) return emitLogic(selection, 'bic', result, ifClear, mask);
  if (constantBits(ssa, ifSet) === ALL_ONES) return emitLogic(selection, 'orr', result, ifClear, mask);
  if (constantBits(ssa, ifClear) === ALL_ONES) return emitLogic(selection, 'orn', result, ifSet, mask);
  const emit = (mnemonic: 'bsl' | 'bit' | 'bif', ...inputs: SsaOperand[]): void =>
    void code.emit(rows.TERNARY(mnemonic, whole(8)), result, ...registersFor(selection, ...inputs));
  if (diesHere(selection, ifClear)) emit('bit', ifClear, ifSet, mask);
  else if (diesHere(selection, ifSet)) emit('bif', ifSet, ifClear, mask);
  else emit('bsl', mask, ifSet, ifClear);
}

export type Shift = 'shl' | 'lshr' | 'ashr';

/** NEON shifts right by a negative count, and reads only the low byte of each. */
export function selectShiftByLanes(
  selection: Selection,
  result: ValueId,
  step: StepId,
  shift: Shift,
  bits: number,
): void {
  const { ssa, code } = selection;
  const [source, counts] = ssa.argumentsOf(step);
  const constant = constantBits(ssa, counts);
  let signed: ValueId;
  if (shift === 'shl') signed = registerFor(selection, counts);
  else if (constant === undefined)
    signed = computed(selection, rows.UNARY('neg', whole(bits)), registerFor(selection, counts));
  else
    signed = valueFor(
      selection,
      constantRegister(
        ssa,
        lanesOfBits(constant, bits).map((lane) => -lane),
        bits,
      ),
    );
  code.emit(
    rows.BINARY(shift === 'ashr' ? 'sshl' : 'ushl', whole(bits)),
    result,
    registerFor(selection, source),
    signed,
  );
}

export function selectShiftOfAll(
  selection: Selection,
  result: ValueId,
  step: StepId,
  shift: Shift,
  bits: number,
): void {
  const { ssa, code } = selection;
  const [source, places] = ssa.argumentsOf(step);
  const count = ssa.numberOf(places);
  if (count === undefined || count <= 0 || count >= bits) {
    const given = valueFor(selection, places);
    const signed = computed(selection, rows.DUP(whole(8)), shift === 'shl' ? given : selection.compute(NEG(W), given));
    const row = rows.BINARY(shift === 'ashr' ? 'sshl' : 'ushl', whole(bits));
    return void code.emit(row, result, registerFor(selection, source), signed);
  }
  const extension = shift === 'shl' && count < bits / 2 ? extensionIn(selection, source, bits) : undefined;
  if (extension !== undefined) return emitExtension(selection, result, extension, bits / 2, count);
  const lanes = whole(bits);
  const row =
    shift === 'shl' ? rows.LEFT_SHIFT(shift, lanes) : rows.RIGHT_SHIFT(shift === 'lshr' ? 'ushr' : 'sshr', lanes);
  code.emit(row, result, registerFor(selection, source), immediate(count));
}

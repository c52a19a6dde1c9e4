/** Comparisons, and the bits of their masks. */
import { NONE, type ValueId } from '@placement/contracts';
import type { SsaOperand, StepId } from '@placement/ir';
import { immediate } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { whole } from '../../opcodes/vector/lanes.js';
import * as rows from '../../opcodes/vector/table.js';
import { valueFor } from '../values.js';
import { ANY_WIDTH, computed, constantBits, constantRegister, laneBitsOf, registerFor } from './operands.js';
import { registersFor, solelyBy } from './operands.js';

// prettier-ignore
export const COMPARISONS = {
  eq: 'cmeq', sgt: 'cmgt', sge: 'cmge', ugt: 'cmhi', uge: 'cmhs', foeq: 'fcmeq', fogt: 'fcmgt', foge: 'fcmge',
  // These take their operands the other way round.
  slt: 'cmgt', sle: 'cmge', ult: 'cmhi', ule: 'cmhs', folt: 'fcmgt', fole: 'fcmge',
} as const;
export type Comparison = keyof typeof COMPARISONS;

const MIRRORED = { cmeq: 'cmeq', cmgt: 'cmlt', cmge: 'cmle' } as const;

export function selectComparison(
  selection: Selection,
  result: ValueId,
  step: StepId,
  predicate: Comparison,
  bits: number,
): void {
  const { ssa, code } = selection;
  const operands = predicate.includes('l') ? ssa.argumentsOf(step).toReversed() : ssa.argumentsOf(step);
  const mnemonic = COMPARISONS[predicate];
  const lanes = whole(bits);
  const zero = operands.findLastIndex((operand) => constantBits(ssa, operand) === 0n);
  if (zero < 0 || mnemonic === 'cmhi' || mnemonic === 'cmhs') {
    return void code.emit(rows.BINARY(mnemonic, lanes), result, ...registersFor(selection, ...operands));
  }
  const onIntegers = mnemonic.replace('f', '') as keyof typeof MIRRORED;
  const test = zero === 1 ? onIntegers : MIRRORED[onIntegers];
  const row = mnemonic === onIntegers ? rows.AGAINST_ZERO(test, lanes) : rows.AGAINST_FLOAT_ZERO(`f${test}`, lanes);
  code.emit(row, result, registerFor(selection, operands[1 - zero]));
}

/** An inverted test for zero is `cmtst`. */
export function selectInverse(selection: Selection, result: ValueId, input: SsaOperand): void {
  const { ssa, code } = selection;
  const test = solelyBy(selection, input, 'eq', ANY_WIDTH);
  if (test === NONE || constantBits(ssa, ssa.operand(test, 1)) !== 0n) {
    return void code.emit(rows.UNARY('mvn', whole(8)), result, registerFor(selection, input));
  }
  const tested = ssa.operand(test, 0);
  const both = solelyBy(selection, tested, 'and', ANY_WIDTH);
  const inputs = registersFor(selection, ...(both === NONE ? [tested, tested] : ssa.argumentsOf(both)));
  code.emit(rows.BINARY('cmtst', whole(laneBitsOf(ssa, test))), result, ...inputs);
}

/** Each lane of the mask keeps the bit of its own number, and the lanes are summed. */
export function selectSignBits(selection: Selection, result: ValueId, input: SsaOperand, bits: number): void {
  const { ssa, code } = selection;
  let lanes = registerFor(selection, input);
  const weights = Array.from({ length: 128 / bits }, (_, lane) => 1n << BigInt(lane % 8));
  lanes = computed(
    selection,
    rows.BINARY('and', whole(8)),
    lanes,
    valueFor(selection, constantRegister(ssa, weights, bits)),
  );
  if (bits === 8) {
    // Sixteen bits need wider lanes, so each byte of the high half goes above one of the low.
    const high = computed(selection, rows.EXT(whole(8)), lanes, lanes, immediate(8));
    lanes = computed(selection, rows.PERMUTATION('zip1', whole(8)), lanes, high);
  }
  const total = computed(selection, rows.ACROSS('addv', whole(16)), lanes);
  code.emit(rows.UMOV(16), result, total, immediate(0));
}

/**
 * Puts a condition in the flags, right before the instruction that reads them. A compare is repeated for each reader,
 * and a later pass drops the repeats whose flags are still there.
 */
import { NONE } from '@placement/contracts';
import { type FloatPredicate, type IntegerPredicate, isFloat, isLocal, Op } from '@placement/ir';
import type { SsaOperand, StepId } from '@placement/ir';
import { displaced, immediate } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { type BranchCondition, type Condition, negate } from '../conditions.js';
import { AND, BT, CMP, FLOAT_COMPARE, OR, SET, TEST, TRANSFER } from '../opcodes/table.js';
import { FLOAT_MASK } from '../opcodes/sse.js';
import type { Width } from '../syntax.js';
import { FUCOMIP } from '../opcodes/x87.js';
import { isWideInteger, NOUGHT, registerOf, smallIntegerOf } from './constants.js';
import { comparing, describing, isMemory, widthOf } from './forms.js';
import { countOf } from './shifts.js';
import { directSourceOf, isFoldable, placeOf, sourceOf } from './sources.js';
import { findsFlagsOfUpdate } from './updates.js';
import { emitX87Compare } from './x87.js';

/** For the inputs as they stand, and for the inputs exchanged. */
const INTEGER_CONDITIONS: Readonly<Record<IntegerPredicate, readonly [Condition, Condition]>> = {
  eq: ['e', 'e'],
  ne: ['ne', 'ne'],
  slt: ['l', 'g'],
  sle: ['le', 'ge'],
  sgt: ['g', 'l'],
  sge: ['ge', 'le'],
  ult: ['b', 'a'],
  ule: ['be', 'ae'],
  ugt: ['a', 'b'],
  uge: ['ae', 'be'],
};

/** An unordered compare looks like "below and equal", so some predicates need their inputs exchanged. */
const FLOAT_CONDITIONS: Readonly<Record<FloatPredicate, { condition: BranchCondition; swaps: boolean }>> = {
  foeq: { condition: 'equalAndOrdered', swaps: false },
  fune: { condition: 'unequalOrUnordered', swaps: false },
  fone: { condition: 'ne', swaps: false },
  fueq: { condition: 'e', swaps: false },
  fogt: { condition: 'a', swaps: false },
  foge: { condition: 'ae', swaps: false },
  folt: { condition: 'a', swaps: true },
  fole: { condition: 'ae', swaps: true },
  fult: { condition: 'b', swaps: false },
  fule: { condition: 'be', swaps: false },
  fugt: { condition: 'b', swaps: true },
  fuge: { condition: 'be', swaps: true },
  ford: { condition: 'np', swaps: false },
  funo: { condition: 'p', swaps: false },
};

/** Whether the compare needs two flags. As a value, it is then a mask and not a clean byte. */
export function isCompound({ ssa }: Selection, compare: StepId): boolean {
  return ssa.predicateOf(compare) === 'foeq' || ssa.predicateOf(compare) === 'fune';
}

/** What the operand is the negation of, or else the operand itself. */
function withoutNegation(selection: Selection, operand: SsaOperand): SsaOperand {
  const { ssa } = selection;
  const not = selection.definitionAs(Op.Xor, operand);
  return not !== NONE && ssa.numberOf(ssa.rightOf(not)) === -1 ? ssa.leftOf(not) : operand;
}

export function selectBranchCondition(selection: Selection, operand: SsaOperand): BranchCondition {
  const tested = withoutNegation(selection, operand);
  const compare = selection.definitionAs(Op.Compare, tested);
  const condition = compare === NONE ? emitLowBitTest(selection, tested) : emitCompare(selection, compare);
  return tested === operand ? condition : negate(condition);
}

export function selectCondition(selection: Selection, operand: SsaOperand): Condition {
  const tested = withoutNegation(selection, operand);
  const compare = selection.definitionAs(Op.Compare, tested);
  if (compare === NONE || !isCompound(selection, compare))
    return selectBranchCondition(selection, operand) as Condition;
  const condition = emitLowBitTest(selection, tested);
  return tested === operand ? condition : negate(condition);
}

function emitLowBitTest(selection: Selection, operand: SsaOperand): Condition {
  const truncation = selection.soleDefinitionAs(Op.Trunc, operand);
  const tested = truncation === NONE ? operand : selection.ssa.inputOf(truncation);
  selection.code.emit(TEST(1), immediate(1), placeOf(selection, tested, 1));
  return 'ne';
}

function emitCompare(selection: Selection, compare: StepId): BranchCondition {
  const { ssa } = selection;
  const left = ssa.leftOf(compare);
  const right = ssa.rightOf(compare);
  if (!isFloat(ssa.typeOf(left))) return emitIntegerCompare(selection, compare);
  const { condition, swaps } = FLOAT_CONDITIONS[ssa.predicateOf(compare) as FloatPredicate];
  if (ssa.typeOf(left) === 'f80') {
    emitX87Compare(selection, FUCOMIP, swaps ? right : left, swaps ? left : right);
    return condition;
  }
  const width = widthOf(selection, left);
  const first = registerOf(selection, swaps ? right : left);
  const second = placeOf(selection, swaps ? left : right, width);
  selection.code.emit(FLOAT_COMPARE(width), first, second).nameFlags(comparing(ssa.result(compare)));
  return condition;
}

function emitIntegerCompare(selection: Selection, compare: StepId): Condition {
  const { ssa } = selection;
  const side = ssa.integerOf(ssa.leftOf(compare)) === undefined ? 0 : 1;
  const left = ssa.operand(compare, side);
  const right = ssa.operand(compare, 1 - side);
  const condition = INTEGER_CONDITIONS[ssa.predicateOf(compare) as IntegerPredicate][side];
  const constant = smallIntegerOf(selection, right);
  const flagsKey = comparing(ssa.result(compare));
  if (constant === 0 && (condition === 'e' || condition === 'ne'))
    return emitZeroTest(selection, left, condition, flagsKey);
  if (constant === 0 && condition === 'l') return emitZeroTest(selection, left, 's', flagsKey);
  if (constant === -1 && condition === 'g') return emitZeroTest(selection, left, 'ns', flagsKey);

  const width = widthOf(selection, left);
  const readsRight = constant === undefined && (isWideInteger(selection, right) || isFoldable(selection, right, width));
  const first = readsRight ? registerOf(selection, left) : placeOf(selection, left, width);
  const second = isMemory(first) ? directSourceOf(selection, right) : sourceOf(selection, right, width);
  selection.code.emit(CMP(width), first, second).nameFlags(flagsKey);
  return condition;
}

/** For the conditions that read the zero or the sign flag alone, which arithmetic sets too. */
function emitZeroTest(selection: Selection, operand: SsaOperand, condition: Condition, flagsKey: number): Condition {
  const { ssa, code } = selection;
  const width = widthOf(selection, operand);
  const and = selection.soleDefinitionAs(Op.And, operand);
  if (findsFlagsOfUpdate(selection, operand)) return condition;
  if (and === NONE) {
    code.emit(CMP(width), placeOf(selection, operand, width), NOUGHT);
    if (isLocal(operand)) code.nameFlags(describing(operand));
    return condition;
  }
  const left = ssa.leftOf(and);
  const right = ssa.rightOf(and);
  const isEquality = condition === 'e' || condition === 'ne';
  if (isEquality && (emitBitTest(selection, left, right) || emitBitTest(selection, right, left))) {
    return condition === 'e' ? 'ae' : 'b';
  }
  const mask = isEquality ? smallIntegerOf(selection, right) : undefined;
  if (mask !== undefined && mask > 0) {
    emitMaskTest(selection, left, mask, width);
    code.nameFlags(flagsKey);
    return condition;
  }
  const readsRight = isWideInteger(selection, right) || isFoldable(selection, right, width);
  const target = placeOf(selection, readsRight ? right : left, width);
  code.emit(TEST(width), directSourceOf(selection, readsRight ? left : right), target).nameFlags(flagsKey);
  return condition;
}

/** `test` has no short immediate, so it reads no more bytes than the mask has bits in. */
function emitMaskTest(selection: Selection, tested: SsaOperand, mask: number, width: Width): void {
  const place = placeOf(selection, tested, width);
  const skipped = isMemory(place) ? (31 - Math.clz32(mask)) >> 3 : 0;
  const bits = mask >> (8 * skipped);
  if (bits > 0xff || bits << (8 * skipped) !== mask) {
    selection.code.emit(TEST(width === 8 ? 4 : width), immediate(mask), place);
  } else selection.code.emit(TEST(1), immediate(bits), isMemory(place) ? displaced(place, skipped) : place);
}

/** Puts the bit in the carry flag, for `value & (1 << index)` and `(value >> index) & 1`. */
function emitBitTest(selection: Selection, shifted: SsaOperand, other: SsaOperand): boolean {
  const { ssa } = selection;
  const shift = selection.soleDefinitionOf(shifted);
  if (shift === NONE) return false;
  const width = widthOf(selection, shifted);
  const isMask = ssa.opOf(shift) === Op.Shl && ssa.numberOf(ssa.leftOf(shift)) === 1;
  if (!isMask && (ssa.opOf(shift) !== Op.Lshr || ssa.numberOf(other) !== 1)) return false;
  if (width < 4 || !isLocal(ssa.rightOf(shift))) return false;
  const index = countOf(selection, ssa.rightOf(shift), width);
  selection.code.emit(BT(width), index, registerOf(selection, isMask ? other : ssa.leftOf(shift)));
  return true;
}

/** A compare whose result is needed as a value. */
export function selectCompare(selection: Selection, compare: StepId): void {
  const { ssa, code } = selection;
  const result = selection.valueOf(ssa.result(compare));
  if (!isCompound(selection, compare)) {
    code.emit(SET(emitCompare(selection, compare) as Condition), result);
    return;
  }
  if (ssa.typeOf(ssa.leftOf(compare)) === 'f80') {
    const isEquality = emitCompare(selection, compare) === 'equalAndOrdered';
    const [zero, parity] = [
      selection.compute(SET(isEquality ? 'e' : 'ne')),
      selection.compute(SET(isEquality ? 'np' : 'p')),
    ];
    code.emit((isEquality ? AND : OR).inRegister(4), result, zero, parity);
    return;
  }
  const width = widthOf(selection, ssa.leftOf(compare));
  const rows = FLOAT_MASK(ssa.predicateOf(compare) === 'foeq' ? 'eq' : 'neq');
  const left = registerOf(selection, ssa.leftOf(compare));
  const mask = selection.temporary(width === 4 ? 'f32' : 'f64');
  code.emit(rows(width), mask, left, placeOf(selection, ssa.rightOf(compare), width)).emit(TRANSFER(4), result, mask);
}

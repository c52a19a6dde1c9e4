/**
 * Puts a condition in the flags, right before the instruction that reads them. A compare is repeated for each reader,
 * and the printer drops the repeats whose flags are still there.
 */
import { NONE } from '@placement/contracts';
import { bitsOf, type Compare, isFloat, isLocal, type Operand } from '@placement/ir';
import type { FloatPredicate, FloatType, IntegerPredicate } from '@placement/ir';
import { integerOf } from '@placement/lowering';
import { type FlagsKey, immediate, isMemory } from '../code.js';
import { type BranchCondition, type Condition, negate, OPPOSITE } from '../conditions.js';
import { BT, CMP, FLOAT_COMPARE, FLOAT_EQUAL_MASK, FLOAT_UNEQUAL_MASK, SET, TEST, TRANSFER } from '../operations.js';
import type { Width } from '../operations.js';
import { registerOf, smallIntegerOf } from './constants.js';
import { comparing, type Context, define, describing, perform, plain, read, update, widthOf } from './forms.js';
import { countOf } from './shifts.js';
import { directSourceOf, isFoldable, placeOf, sourceOf } from './sources.js';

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
export function isCompound({ predicate }: Compare): boolean {
  return predicate === 'foeq' || predicate === 'fune';
}

function negatedInputOf(context: Context, operand: Operand): Operand | undefined {
  const not = context.definitionOf(operand);
  return not?.kind === 'binary' && not.operator === 'xor' && integerOf(not.right) === -1n ? not.left : undefined;
}

export function selectBranchCondition(context: Context, operand: Operand): BranchCondition {
  const compare = context.definitionOf(operand);
  if (compare?.kind === 'compare') return emitCompare(context, compare);
  const negated = negatedInputOf(context, operand);
  const definition = negated === undefined ? undefined : context.definitionOf(negated);
  return definition?.kind === 'compare' ? negate(emitCompare(context, definition)) : selectCondition(context, operand);
}

export function selectCondition(context: Context, operand: Operand): Condition {
  const negated = negatedInputOf(context, operand);
  const condition = emitCondition(context, negated ?? operand);
  return negated === undefined ? condition : OPPOSITE[condition];
}

function emitCondition(context: Context, operand: Operand): Condition {
  const definition = context.definitionOf(operand);
  if (definition?.kind === 'compare' && !isCompound(definition)) return emitCompare(context, definition) as Condition;
  const truncation = context.soleDefinitionOf(operand);
  const isTruncation = truncation?.kind === 'convert' && truncation.conversion === 'trunc';
  perform(context, TEST[1], immediate(1), placeOf(context, isTruncation ? truncation.value : operand, 1));
  return 'ne';
}

function emitCompare(context: Context, compare: Compare): BranchCondition {
  const type = context.typeOf(compare.left);
  return isFloat(type) ? emitFloatCompare(context, compare, type) : emitIntegerCompare(context, compare, widthOf(type));
}

function emitFloatCompare(
  context: Context,
  { predicate, left, right, result }: Compare,
  type: FloatType,
): BranchCondition {
  const { condition, swaps } = FLOAT_CONDITIONS[predicate as FloatPredicate];
  const first = registerOf(context, swaps ? right : left);
  const second = placeOf(context, swaps ? left : right, widthOf(type));
  // Only the source of `ucomis` may be memory.
  const code = plain(FLOAT_COMPARE[type], second, 1, first, 0, comparing(result));
  read(context.code.emit(code).use(first), second, true);
  return condition;
}

function emitIntegerCompare(context: Context, compare: Compare, width: Width): Condition {
  const swaps = integerOf(compare.left) !== undefined;
  const left = swaps ? compare.right : compare.left;
  const right = swaps ? compare.left : compare.right;
  const condition = INTEGER_CONDITIONS[compare.predicate as IntegerPredicate][swaps ? 1 : 0];
  const constant = smallIntegerOf(right);
  const flagsKey = comparing(compare.result);
  if (constant === 0 && (condition === 'e' || condition === 'ne'))
    return emitZeroTest(context, left, width, condition, flagsKey);
  if (constant === 0 && condition === 'l') return emitZeroTest(context, left, width, 's', flagsKey);
  if (constant === -1 && condition === 'g') return emitZeroTest(context, left, width, 'ns', flagsKey);

  const readsRight = constant === undefined && (integerOf(right) !== undefined || isFoldable(context, right, width));
  const target = readsRight ? registerOf(context, left) : placeOf(context, left, width);
  const source = isMemory(target) ? directSourceOf(context, right) : sourceOf(context, right, width);
  perform(context, CMP[width], source, target, flagsKey);
  return condition;
}

/** For the conditions that read the zero or the sign flag alone, which arithmetic sets too. */
function emitZeroTest(
  context: Context,
  operand: Operand,
  width: Width,
  condition: Condition,
  flagsKey: FlagsKey,
): Condition {
  const and = context.soleDefinitionOf(operand);
  if (and?.kind !== 'binary' || and.operator !== 'and') {
    const key = isLocal(operand) ? describing(operand) : NONE;
    perform(context, CMP[width], immediate(0), placeOf(context, operand, width), key);
    return condition;
  }
  const isEquality = condition === 'e' || condition === 'ne';
  if (isEquality && (emitBitTest(context, and.left, and.right) || emitBitTest(context, and.right, and.left)))
    return condition === 'e' ? 'ae' : 'b';
  const isPooled = integerOf(and.right) !== undefined && smallIntegerOf(and.right) === undefined;
  const readsRight = isPooled || isFoldable(context, and.right, width);
  const target = placeOf(context, readsRight ? and.right : and.left, width);
  perform(context, TEST[width], directSourceOf(context, readsRight ? and.left : and.right), target, flagsKey);
  return condition;
}

/** Puts the bit in the carry flag, for `value & (1 << index)` and `(value >> index) & 1`. */
function emitBitTest(context: Context, shifted: Operand, other: Operand): boolean {
  const shift = context.soleDefinitionOf(shifted);
  if (shift?.kind !== 'binary' || !isLocal(shift.right)) return false;
  const bits = bitsOf(context.typeOf(shifted));
  const isMask = shift.operator === 'shl' && integerOf(shift.left) === 1n;
  if (bits < 32 || !(isMask || (shift.operator === 'lshr' && integerOf(other) === 1n))) return false;
  const width = bits === 32 ? 4 : 8;
  perform(context, BT[width], countOf(context, shift.right, width), registerOf(context, isMask ? other : shift.left));
  return true;
}

/** A compare whose result is needed as a value. */
export function selectCompare(context: Context, compare: Compare): void {
  const result = context.valueOf(compare.result);
  if (!isCompound(compare)) {
    define(context, SET[emitCompare(context, compare) as Condition], result);
    return;
  }
  const type = context.typeOf(compare.left) as FloatType;
  const operation = (compare.predicate === 'foeq' ? FLOAT_EQUAL_MASK : FLOAT_UNEQUAL_MASK)[type];
  const left = registerOf(context, compare.left);
  const mask = update(
    context,
    operation,
    context.temporary(type),
    left,
    placeOf(context, compare.right, widthOf(type)),
  );
  define(context, TRANSFER.f32, result, mask);
}

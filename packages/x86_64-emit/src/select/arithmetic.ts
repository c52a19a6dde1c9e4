import { NONE } from '@placement/contracts';
import { bitsOf, isBinary, isLocal, type LocalId, Op, type SsaOperand, type StepId } from '@placement/ir';
import { type Argument, Base, immediate, memoryAtValue } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { ADD, AND, type Arithmetic, IMUL, IMUL_IMMEDIATE, LEA, NEG, NOT, OR, SUB, SUM, XOR } from '../opcodes/table.js';
import { ZERO_EXTEND } from '../opcodes/table.js';
import { indexed, memoryOfAddress, multiplyByConstant } from './addresses.js';
import { isWideInteger, registerOf, smallIntegerOf } from './constants.js';
import { describing, isMemory, registerWidthOf, widthOf } from './forms.js';
import { stepsPhi } from './known-zeros.js';
import { isFoldable, placeOf, prefersSwap, sourceOf } from './sources.js';

export const ARITHMETIC: Readonly<Partial<Record<Op, Arithmetic>>> = {
  [Op.Add]: ADD,
  [Op.Sub]: SUB,
  [Op.And]: AND,
  [Op.Or]: OR,
  [Op.Xor]: XOR,
};

/** The flags describe a result only if it is as wide as the instruction. */
function flagsKeyOf(selection: Selection, result: LocalId): number {
  return widthOf(selection, result) >= 4 ? describing(result) : NONE;
}

export function selectTwoAddress(
  selection: Selection,
  rows: Arithmetic,
  result: LocalId,
  left: SsaOperand,
  right: SsaOperand,
): void {
  const width = registerWidthOf(selection, result);
  const swaps = rows !== SUB && prefersSwap(selection, left, right, width);
  const target = registerOf(selection, swaps ? right : left);
  const source = sourceOf(selection, swaps ? left : right, width);
  const form = !swaps && stepsPhi(selection, result, left) && !isMemory(source) ? rows.inSlot : rows.inRegister;
  selection.code.emit(form(width), selection.valueOf(result), target, source).nameFlags(flagsKeyOf(selection, result));
}

/** Whether `left` is a loop's variable that dies in making its next value. */
function isLastStep(selection: Selection, result: LocalId, left: SsaOperand): boolean {
  return isLocal(left) && stepsPhi(selection, result, left) && !selection.isReadLater(left);
}

export function selectAdd(selection: Selection, result: LocalId, left: SsaOperand, right: SsaOperand): void {
  const { code } = selection;
  const width = registerWidthOf(selection, result);
  if (isWideInteger(selection, right) || isFoldable(selection, left, width) || isFoldable(selection, right, width)) {
    return selectTwoAddress(selection, ADD, result, left, right);
  }
  const sum = selection.valueOf(result);
  const terms = threeTermsOf(selection, left, right) ?? threeTermsOf(selection, right, left);
  if (terms !== undefined) code.emit(LEA(width), sum, terms);
  else if (isLastStep(selection, result, left)) selectTwoAddress(selection, ADD, result, left, right);
  else {
    code.emit(SUM(width), sum, registerOf(selection, left), sourceOf(selection, right, width));
    code.nameFlags(flagsKeyOf(selection, result));
  }
}

/** The sum as an address, if that absorbs the instruction that defines `inner`. */
function threeTermsOf(selection: Selection, inner: SsaOperand, other: SsaOperand): Argument | undefined {
  const { ssa } = selection;
  const step = selection.soleDefinitionOf(inner);
  if (step === NONE || !isBinary(ssa.opOf(step))) return undefined;
  const op = ssa.opOf(step);
  const left = ssa.leftOf(step);
  const right = ssa.rightOf(step);
  const constant = smallIntegerOf(selection, right);
  const offset = smallIntegerOf(selection, other);
  const width = registerWidthOf(selection, inner);
  if (isFoldable(selection, left, width) || isFoldable(selection, right, width)) return undefined;
  if (op === Op.Shl && constant !== undefined && constant >= 1 && constant <= 3) {
    if (offset !== undefined) return indexed(selection, Base.Zero, NONE, left, 1 << constant, offset);
    return indexed(selection, Base.Value, registerOf(selection, other), left, 1 << constant, 0);
  }
  if (op === Op.Mul && offset !== undefined && (constant === 3 || constant === 5 || constant === 9)) {
    return memoryAtValue(registerOf(selection, left), offset, registerOf(selection, left), constant - 1);
  }
  if (op !== Op.Add || (constant === undefined) === (offset === undefined)) return undefined;
  const index = registerOf(selection, constant === undefined ? right : other);
  return memoryAtValue(registerOf(selection, left), constant ?? offset ?? 0, index, 1);
}

export function selectSubtract(selection: Selection, result: LocalId, left: SsaOperand, right: SsaOperand): void {
  if (selection.ssa.numberOf(left) !== 0) return selectTwoAddress(selection, SUB, result, left, right);
  selection.code.emit(NEG(registerWidthOf(selection, result)), selection.valueOf(result), registerOf(selection, right));
  selection.code.nameFlags(flagsKeyOf(selection, result));
}

export function selectMultiply(selection: Selection, result: LocalId, left: SsaOperand, right: SsaOperand): void {
  const { code } = selection;
  const width = registerWidthOf(selection, result);
  const product = selection.valueOf(result);
  const swaps = prefersSwap(selection, left, right, width);
  const [first, second] = swaps ? [right, left] : [left, right];
  const factor = smallIntegerOf(selection, second);
  const input = factor === undefined ? registerOf(selection, first) : placeOf(selection, first, width);
  if (factor === undefined) code.emit(IMUL(width), product, input, placeOf(selection, second, width));
  else if (isMemory(input)) code.emit(IMUL_IMMEDIATE(width), product, input, immediate(factor));
  else multiplyByConstant(selection, product, input, factor, width);
}

export function selectAnd(selection: Selection, result: LocalId, left: SsaOperand, right: SsaOperand): void {
  const { ssa, code } = selection;
  const bits = bitsOf(ssa.typeOf(result));
  const constant = ssa.numberOf(right);
  const mask = constant !== undefined && constant < 0 ? constant + 2 ** bits : constant;
  if (mask === undefined || mask > 0xffff_ffff) return selectTwoAddress(selection, AND, result, left, right);
  const sum = mask === 0xffff_ffff ? selection.soleDefinitionAs(Op.Add, left) : NONE;
  const term = sum === NONE ? undefined : ssa.integerOf(ssa.rightOf(sum));
  if (term !== undefined) {
    const low = immediate(BigInt.asIntN(32, term));
    code.emit(SUM(4), selection.valueOf(result), registerOf(selection, ssa.leftOf(sum)), low);
    return;
  }
  if (mask === 0xff || mask === 0xffff || mask === 0xffff_ffff) {
    const width = mask === 0xff ? 1 : mask === 0xffff ? 2 : 4;
    code.emit(ZERO_EXTEND(width), selection.valueOf(result), placeOf(selection, left, width));
    return;
  }
  // The 32-bit form clears the upper half, and its sign flag is right unless the mask has bit 31 of a wider type.
  code.emit(AND.inRegister(4), selection.valueOf(result), registerOf(selection, left), immediate(mask | 0));
  if (bits === 32 || mask <= 0x7fff_ffff) code.nameFlags(flagsKeyOf(selection, result));
}

export function selectXor(selection: Selection, result: LocalId, left: SsaOperand, right: SsaOperand): void {
  if (selection.ssa.numberOf(right) !== -1) return selectTwoAddress(selection, XOR, result, left, right);
  selection.code.emit(NOT(registerWidthOf(selection, result)), selection.valueOf(result), registerOf(selection, left));
}

/** An `address` that no access could fold. */
export function selectAddress(selection: Selection, address: StepId): void {
  const { ssa, code } = selection;
  const result = ssa.result(address);
  const place = memoryOfAddress(selection, address);
  const { base, id, index, mode, offset } = place;
  if (base !== Base.Value || (index !== NONE && (mode !== 1 || offset !== 0))) {
    code.emit(LEA(8), selection.valueOf(result), place);
    return;
  }
  const form = isLastStep(selection, result, ssa.baseOf(address)) ? ADD.inSlot : SUM;
  code.emit(form(8), selection.valueOf(result), id, index === NONE ? immediate(offset) : index);
  code.nameFlags(describing(result));
}

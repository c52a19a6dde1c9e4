/**
 * What the patterns ask of a vector's def. A register has no type, so two steps may read it in lanes of different widths,
 * and each match says which width it means.
 */
import { NONE, type ValueId } from '@placement/contracts';
import { ANY_LANE, bitsOf, bitsOfLanes, isFloat, isLocal, laneTypeOf, Op, splatOf } from '@placement/ir';
import { type SsaFunction, type SsaOperand, type StepId, VECTOR_REGISTER, type VectorOperation } from '@placement/ir';
import type { Opcode } from '@placement/machine-ir';
import type { Input, Selection } from '@placement/select';
import { valueFor } from '../values.js';

/** For a bitwise operation. */
export const ANY_WIDTH = 0;

export function laneBitsOf(ssa: SsaFunction, step: StepId): number {
  return bitsOf(laneTypeOf(ssa.formOf(step).type));
}

/** The operand's def, if it is this operation on lanes of this width. Else `NONE`. */
export function madeBy(selection: Selection, operand: SsaOperand, operation: VectorOperation, bits: number): StepId {
  const step = selection.definitionAs(Op.Vector, operand);
  if (step === NONE || selection.ssa.formOf(step).operation !== operation) return NONE;
  return bits === ANY_WIDTH || laneBitsOf(selection.ssa, step) === bits ? step : NONE;
}

/** The same, if it stands in this block and has no other use. */
export function solelyBy(selection: Selection, operand: SsaOperand, operation: VectorOperation, bits: number): StepId {
  return selection.soleDefinitionOf(operand) === NONE ? NONE : madeBy(selection, operand, operation, bits);
}

export function constantBits(ssa: SsaFunction, operand: SsaOperand): bigint | undefined {
  const constant = isLocal(operand) ? undefined : ssa.constantOf(operand);
  return constant?.kind === 'float' ? constant.bits : undefined;
}

export function constantRegister(ssa: SsaFunction, lanes: readonly bigint[], bits: number): SsaOperand {
  return ssa.ofBits(VECTOR_REGISTER, bitsOfLanes(lanes, bits));
}

/** What each lane of a constant holds, unsigned, if they are all alike. */
export function constantSplat(ssa: SsaFunction, operand: SsaOperand, bits: number): bigint | undefined {
  const all = constantBits(ssa, operand);
  return all === undefined ? undefined : splatOf(all, bits);
}

/** Whether an instruction that overwrites the operand is likely to need no copy of it. Ask before its value. */
export function diesHere(selection: Selection, operand: SsaOperand): boolean {
  if (!isLocal(operand) || selection.isNeeded(operand)) return false;
  return selection.uses.blockOf(operand) === selection.block || selection.definitionAs(Op.Phi, operand) !== NONE;
}

/** A float is the first lane of its register already. So a narrow vector keeps a float's size, and may outlive a call. */
export function registerFor(selection: Selection, operand: SsaOperand): ValueId {
  const { ssa } = selection;
  const step = madeBy(selection, operand, 'insert', ANY_WIDTH);
  if (step === NONE || ssa.formOf(step).lanes[0] !== 0 || !ssa.isUndefined(ssa.operand(step, 0))) {
    return valueFor(selection, operand);
  }
  const scalar = ssa.operand(step, 1);
  return valueFor(selection, isFloat(ssa.typeOf(scalar)) ? scalar : operand);
}

export function registersFor(selection: Selection, ...operands: SsaOperand[]): ValueId[] {
  return operands.map((operand) => registerFor(selection, operand));
}

/** Emits an instruction whose first argument is a new vector, and gives that. */
export function computed(selection: Selection, row: Opcode, ...inputs: Input[]): ValueId {
  const value = selection.temporary(VECTOR_REGISTER);
  selection.code.emit(row, value, ...inputs);
  return value;
}

/** 64 bits of a register. `isHigh` is undefined where both halves are alike. */
export interface Half {
  readonly source: SsaOperand;
  readonly isHigh: boolean | undefined;
}

/** Where the operand's low half comes from. */
export function lowHalfOf(selection: Selection, operand: SsaOperand): Half {
  const { ssa } = selection;
  const constant = constantBits(ssa, operand);
  if (constant !== undefined) return { source: constantRegister(ssa, [constant, constant], 64), isHigh: undefined };
  if (madeBy(selection, operand, 'splat', ANY_WIDTH) !== NONE) return { source: operand, isHigh: undefined };
  const shuffle = madeBy(selection, operand, 'shuffle', 64);
  const lane = shuffle === NONE ? ANY_LANE : ssa.formOf(shuffle).lanes[0];
  if (lane === ANY_LANE) return { source: operand, isHigh: false };
  return { source: ssa.operand(shuffle, lane >> 1), isHigh: (lane & 1) === 1 };
}

/** Whether one instruction can read both from the high halves, or both from the low. Undefined if they differ. */
export function sharedHalf(one: Half, other: Half): boolean | undefined {
  const isHigh = one.isHigh ?? other.isHigh ?? false;
  return (other.isHigh ?? isHigh) === isHigh ? isHigh : undefined;
}

export interface Extension extends Half {
  readonly sign: 's' | 'u';
}

/** What the operand's lanes, of this width, are extended from. */
export function extensionIn(selection: Selection, operand: SsaOperand, bits: number): Extension | undefined {
  const { ssa } = selection;
  const step = selection.definitionAs(Op.Vector, operand);
  return step === NONE || laneBitsOf(ssa, step) * 2 !== bits ? undefined : extensionBy(selection, step);
}

export function extensionBy(selection: Selection, step: StepId): Extension | undefined {
  const { operation } = selection.ssa.formOf(step);
  if (!operation.startsWith('zext') && !operation.startsWith('sext')) return undefined;
  const input = selection.ssa.operand(step, 0);
  const { source, isHigh } = operation.endsWith('low') ? lowHalfOf(selection, input) : { source: input, isHigh: true };
  return { sign: operation[0] === 's' ? 's' : 'u', source, isHigh };
}

/** The operand as a shift by a constant, if it is one that nothing else uses. */
export function soleShiftIn(
  selection: Selection,
  operand: SsaOperand,
  operation: 'shl_all' | 'lshr_all' | 'ashr_all',
  bits: number,
): { readonly source: SsaOperand; readonly count: number } | undefined {
  const step = solelyBy(selection, operand, operation, bits);
  const count = step === NONE ? undefined : selection.ssa.numberOf(selection.ssa.operand(step, 1));
  return count === undefined ? undefined : { source: selection.ssa.operand(step, 0), count };
}

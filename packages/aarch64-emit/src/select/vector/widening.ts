/** Instructions that double the width of lanes on the way in. Each reads the low halves of its inputs, or the high ones. */
import { NONE, type ValueId } from '@placement/contracts';
import { lanesOfBits, Op, type SsaOperand, type StepId, type Type } from '@placement/ir';
import { immediate, type Opcode } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { half, type Lanes } from '../../opcodes/vector/lanes.js';
import * as rows from '../../opcodes/vector/table.js';
import { neonIntrinsics } from './intrinsic-table.js';
import { constantBits, constantRegister, type Extension, extensionIn, laneBitsOf, lowHalfOf } from './operands.js';
import { registerFor, registersFor, sharedHalf, solelyBy } from './operands.js';

export interface PairedHalves {
  readonly sources: readonly SsaOperand[];
  readonly isHigh: boolean;
}

export interface ExtendedPair extends PairedHalves {
  readonly sign: 's' | 'u';
}

/** The low halves of the two. */
export function halvesOf(selection: Selection, left: SsaOperand, right: SsaOperand): PairedHalves {
  const [one, other] = [lowHalfOf(selection, left), lowHalfOf(selection, right)];
  const isHigh = sharedHalf(one, other);
  return isHigh === undefined
    ? { sources: [left, right], isHigh: false }
    : { sources: [one.source, other.source], isHigh };
}

export function emitPairedHalves(
  selection: Selection,
  row: (lanes: Lanes) => Opcode,
  narrowBits: number,
  first: readonly ValueId[],
  { sources, isHigh }: PairedHalves,
): void {
  selection.code.emit(row(half(narrowBits, isHigh)), ...first, ...registersFor(selection, ...sources));
}

/** A constant whose lanes would fit in half their width. */
function narrowedConstant(
  selection: Selection,
  operand: SsaOperand,
  bits: number,
  sign: 's' | 'u',
): Extension | undefined {
  const constant = constantBits(selection.ssa, operand);
  if (constant === undefined) return undefined;
  const lanes = lanesOfBits(constant, bits);
  const wrap = sign === 's' ? BigInt.asIntN : BigInt.asUintN;
  if (lanes.some((lane) => wrap(bits / 2, lane) !== wrap(bits, lane))) return undefined;
  return { sign, source: constantRegister(selection.ssa, [...lanes, ...lanes], bits / 2), isHigh: undefined };
}

/** The two as extensions of one kind, to lanes of this width. */
export function extendedPair(
  selection: Selection,
  left: SsaOperand,
  right: SsaOperand,
  bits: number,
): ExtendedPair | undefined {
  const [first, second] = [extensionIn(selection, left, bits), extensionIn(selection, right, bits)];
  const sign = (first ?? second)?.sign;
  if (sign === undefined) return undefined;
  const one = first ?? narrowedConstant(selection, left, bits, sign);
  const other = second ?? narrowedConstant(selection, right, bits, sign);
  if (one === undefined || other?.sign !== sign) return undefined;
  const isHigh = sharedHalf(one, other);
  return isHigh === undefined ? undefined : { sign, sources: [one.source, other.source], isHigh };
}

/** The factors, if the step is a long multiplication that gives lanes of this width. */
export function longProductBy(selection: Selection, step: StepId, bits: number): ExtendedPair | undefined {
  const { ssa } = selection;
  if (ssa.opOf(step) === Op.Vector) {
    const isProduct = ssa.formOf(step).operation === 'mul' && laneBitsOf(ssa, step) === bits;
    return isProduct ? extendedPair(selection, ssa.operand(step, 0), ssa.operand(step, 1), bits) : undefined;
  }
  const sign = signOfIntrinsic(selection, step, 'mull', `v${128 / bits}i${bits}`);
  return sign && { ...halvesOf(selection, ssa.operand(step, 0), ssa.operand(step, 1)), sign };
}

/** The two terms, if the step gives the distance between them in lanes of this width, which is twice theirs. */
export function longDistanceBy(selection: Selection, step: StepId, bits: number): ExtendedPair | undefined {
  const { ssa } = selection;
  if (ssa.opOf(step) !== Op.Vector) return undefined;
  const [{ operation }, input] = [ssa.formOf(step), ssa.operand(step, 0)];
  if (operation === 'abs' && laneBitsOf(ssa, step) === bits) {
    const difference = solelyBy(selection, input, 'sub', bits);
    return difference === NONE
      ? undefined
      : extendedPair(selection, ssa.operand(difference, 0), ssa.operand(difference, 1), bits);
  }
  if (operation !== 'zext_low' || laneBitsOf(ssa, step) * 2 !== bits) return undefined;
  const distance = selection.soleDefinitionOf(input);
  const sign = signOfIntrinsic(selection, distance, 'abd', `v${128 / bits}i${bits / 2}`);
  return sign && { ...halvesOf(selection, ssa.operand(distance, 0), ssa.operand(distance, 1)), sign };
}

/** Whether the step is the signed or the unsigned intrinsic of this name and this result. */
export function signOfIntrinsic(selection: Selection, step: StepId, name: string, type: Type): 's' | 'u' | undefined {
  const { ssa } = selection;
  if (step === NONE || ssa.opOf(step) !== Op.TargetIntrinsic) return undefined;
  const intrinsic = neonIntrinsics().get(ssa.targetIntrinsicOf(step));
  if (intrinsic === undefined || !('row' in intrinsic) || intrinsic.results[0] !== type) return undefined;
  return (['s', 'u'] as const).find((sign) => intrinsic.mnemonic === sign + name);
}

/** Extends, and then shifts left by less than the narrow width. */
export function emitExtension(
  selection: Selection,
  result: ValueId,
  from: Extension,
  narrowBits: number,
  count = 0,
): void {
  const row = rows.LONG_SHIFT(`${from.sign}shll`, half(narrowBits, from.isHigh === true));
  selection.code.emit(row, result, registerFor(selection, from.source), immediate(count));
}

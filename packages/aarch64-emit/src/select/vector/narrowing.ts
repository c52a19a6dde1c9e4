/** Instructions that halve the width of lanes. Each fills the low half of a register, or else the high half of another. */
import { NONE, type ValueId } from '@placement/contracts';
import { isVector, Op, type SsaOperand, type StepId, VECTOR_REGISTER } from '@placement/ir';
import { type Argument, immediate, type Opcode } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { half, type Lanes, whole } from '../../opcodes/vector/lanes.js';
import * as rows from '../../opcodes/vector/table.js';
import { selectAverage } from './averages.js';
import { neonIntrinsics } from './intrinsic-table.js';
import { constantSplat, laneBitsOf, registersFor, solelyBy, soleShiftIn } from './operands.js';

export interface Narrowing {
  readonly row: (lanes: Lanes) => Opcode;
  /** Of a lane of the result. */
  readonly bits: number;
  readonly sources: readonly SsaOperand[];
  readonly count?: Argument | undefined;
}

/** With a `low` half to keep, it fills the high one. */
export function emitNarrowing(selection: Selection, result: ValueId, narrowing: Narrowing, low = NONE): void {
  const { row, bits, sources, count } = narrowing;
  const inputs = [...(low === NONE ? [] : [low]), ...registersFor(selection, ...sources), ...(count ? [count] : [])];
  selection.code.emit(row(half(bits, low !== NONE)), result, ...inputs);
}

/** The one instruction that gives the low half of the step's result, if that is all that it defines. */
export function narrowingBy(selection: Selection, step: StepId): Narrowing | undefined {
  const { ssa } = selection;
  if (ssa.opOf(step) === Op.TargetIntrinsic) {
    const intrinsic = neonIntrinsics().get(ssa.targetIntrinsicOf(step));
    if (intrinsic?.kind !== 'narrow' || !isVector(intrinsic.results[0])) return undefined;
    const { row, lanes, count } = intrinsic;
    const given = ssa.argumentsOf(step);
    if (count === undefined) return { row, bits: lanes.bits, sources: given };
    const places = ssa.numberOf(given[1]) ?? 0;
    if (places < count.least || places > count.most) return undefined;
    return { row, bits: lanes.bits, sources: [given[0]], count: immediate(places) };
  }
  if (ssa.opOf(step) !== Op.Vector || ssa.formOf(step).operation !== 'trunc_pair') return undefined;
  const [low, high] = ssa.argumentsOf(step);
  const bits = laneBitsOf(ssa, step);
  return ssa.isUndefined(high) ? (foldedTruncation(selection, low, bits) ?? truncation(low, bits)) : undefined;
}

function truncation(source: SsaOperand, bits: number): Narrowing {
  return { row: (lanes) => rows.NARROW('xtn', lanes), bits: bits / 2, sources: [source] };
}

/** A truncation that also does the work of its operand's def. */
function foldedTruncation(selection: Selection, operand: SsaOperand, wide: number): Narrowing | undefined {
  const { ssa } = selection;
  const bits = wide / 2;
  const shift = soleShiftIn(selection, operand, 'lshr_all', wide) ?? soleShiftIn(selection, operand, 'ashr_all', wide);
  if (shift === undefined) return saturation(selection, operand, wide);
  if (shift.count > bits) return undefined;
  for (const [operation, mnemonic] of [
    ['add', 'addhn'],
    ['sub', 'subhn'],
  ] as const) {
    const sum = solelyBy(selection, shift.source, operation, wide);
    if (sum === NONE) continue;
    const [left, right] = ssa.argumentsOf(sum);
    if (operation === 'add' && constantSplat(ssa, right, wide) === 1n << BigInt(shift.count - 1)) {
      return {
        row: (lanes) => rows.NARROW_SHIFT('rshrn', lanes),
        bits,
        sources: [left],
        count: immediate(shift.count),
      };
    }
    if (shift.count === bits)
      return { row: (lanes) => rows.HIGH_NARROW(mnemonic, lanes), bits, sources: [left, right] };
  }
  const sources = [shift.source];
  return { row: (lanes) => rows.NARROW_SHIFT('shrn', lanes), bits, sources, count: immediate(shift.count) };
}

function saturation(selection: Selection, operand: SsaOperand, wide: number): Narrowing | undefined {
  const { ssa } = selection;
  const range = 1n << BigInt(wide / 2);
  const bounded = (given: SsaOperand, operation: 'umin' | 'smin' | 'smax', bound: bigint): SsaOperand | undefined => {
    const step = solelyBy(selection, given, operation, wide);
    const isIt = step !== NONE && constantSplat(ssa, ssa.operand(step, 1), wide) === BigInt.asUintN(wide, bound);
    return isIt ? ssa.operand(step, 0) : undefined;
  };
  const clamped = (least: bigint, most: bigint): SsaOperand | undefined => {
    const [capped, raised] = [bounded(operand, 'smin', most), bounded(operand, 'smax', least)];
    if (capped !== undefined) return bounded(capped, 'smax', least);
    return raised === undefined ? undefined : bounded(raised, 'smin', most);
  };
  const by = (mnemonic: 'uqxtn' | 'sqxtun' | 'sqxtn', source: SsaOperand | undefined): Narrowing | undefined =>
    source === undefined
      ? undefined
      : { row: (lanes) => rows.NARROW(mnemonic, lanes), bits: wide / 2, sources: [source] };
  const capped = bounded(operand, 'umin', range - 1n);
  if (capped !== undefined) return by('sqxtun', bounded(capped, 'smax', 0n)) ?? by('uqxtn', capped);
  return by('sqxtun', clamped(0n, range - 1n)) ?? by('sqxtn', clamped(-range / 2n, range / 2n - 1n));
}

export function selectTruncation(selection: Selection, result: ValueId, step: StepId, wide: number): void {
  const { ssa, code } = selection;
  if (selectAverage(selection, result, step, wide)) return;
  const alone = narrowingBy(selection, step);
  if (alone !== undefined) return emitNarrowing(selection, result, alone);
  const operands = ssa.argumentsOf(step);
  const bits = wide / 2;
  const [low, high] = operands.map((operand) => foldedTruncation(selection, operand, wide));
  if (low === undefined || high === undefined) {
    return void code.emit(rows.PERMUTATION('uzp1', whole(bits)), result, ...registersFor(selection, ...operands));
  }
  const shrn = rows.NARROW_SHIFT('shrn', whole(bits));
  if ([low, high].every(({ row, count }) => row(whole(bits)) === shrn && count?.offset === bits)) {
    const sources = registersFor(selection, ...low.sources, ...high.sources);
    return void code.emit(rows.PERMUTATION('uzp2', whole(bits)), result, ...sources);
  }
  emitBothHalves(selection, result, low, high);
}

function emitBothHalves(selection: Selection, result: ValueId, low: Narrowing, high: Narrowing): void {
  const first = selection.temporary(VECTOR_REGISTER);
  emitNarrowing(selection, first, low);
  emitNarrowing(selection, result, high, first);
}

export function selectFloatTruncation(selection: Selection, result: ValueId, [low, high]: readonly SsaOperand[]): void {
  const of = (source: SsaOperand): Narrowing => ({
    row: (lanes) => rows.NARROW('fcvtn', lanes),
    bits: 32,
    sources: [source],
  });
  if (selection.ssa.isUndefined(high)) emitNarrowing(selection, result, of(low));
  else emitBothHalves(selection, result, of(low), of(high));
}

import { Constraint, type ValueId } from '@placement/contracts';
import { type IntrinsicName, type SsaOperand, type StepId, type Type } from '@placement/ir';
import { immediate, type View } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { D, S, viewOf, W, X } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { shiftCount } from './bitwise.js';
import { valueFor } from './values.js';

/** Those that are one instruction, with the same operands in the same order. */
const ON_INTEGERS = { ctlz: rows.CLZ, ctlz_nonzero: rows.CLZ, bswap: rows.REV, bitreverse: rows.RBIT };
const ON_FLOATS = {
  ...{ fneg: rows.FNEG, fabs: rows.FABS, sqrt: rows.FSQRT, fma: rows.FMADD, lround: rows.FCVTAS },
  ...{ fmin: rows.FMINNM, fmax: rows.FMAXNM, fminimum: rows.FMIN, fmaximum: rows.FMAX },
  ...{ floor: rows.FRINTM, ceil: rows.FRINTP, ftrunc: rows.FRINTZ, round: rows.FRINTA, rint: rows.FRINTX },
  ...{ roundeven: rows.FRINTN, nearbyint: rows.FRINTI },
};
const ROWS: Partial<Record<IntrinsicName, rows.ByViews>> = { ...ON_INTEGERS, ...ON_FLOATS };
const INTEGER_SEQUENCES = ['cttz', 'cttz_nonzero', 'ctpop', 'abs', 'fshl', 'fshr'];

const onTypes = (names: string[], types: readonly Type[]): Partial<Record<IntrinsicName, readonly Type[]>> =>
  Object.fromEntries(names.map((name) => [name, types]));

export const NATIVE_INTRINSICS = {
  ...onTypes([...Object.keys(ON_INTEGERS), ...INTEGER_SEQUENCES], ['i32', 'i64']),
  ...onTypes([...Object.keys(ON_FLOATS), 'lrint'], ['f32', 'f64']),
};

export function selectArithmeticIntrinsic(selection: Selection, name: IntrinsicName, step: StepId): void {
  const { ssa, code } = selection;
  if (name === 'umul_wide' || name === 'smul_wide') return selectWideProduct(selection, name === 'smul_wide', step);
  const inputs = ssa.argumentsOf(step);
  const type = ssa.typeOf(inputs[0]);
  const valueOf = (input: SsaOperand): ValueId => valueFor(selection, input);
  if (name === 'raise_unordered') return void code.emit(rows.FCMPE(viewOf(type)), ...inputs.map(valueOf));
  const view = viewOf(ssa.typeOf(ssa.result(step)));
  const result = selection.valueOf(ssa.result(step));
  if (name === 'fshl' || name === 'fshr') return selectFunnelShift(selection, name === 'fshl', view, result);
  const sources = inputs.map(valueOf);
  const row = ROWS[name];
  if (name === 'opaque') {
    code.begin(name).def(result, Constraint.Tied, 1).use(sources[0]);
  } else if (row !== undefined) {
    code.emit(row(view, viewOf(type)), result, ...sources);
  } else if (name === 'cttz' || name === 'cttz_nonzero') {
    code.emit(rows.CLZ(view), result, selection.compute(rows.RBIT(view), sources[0]));
  } else if (name === 'ctpop') {
    selectPopulationCount(selection, view, result, sources[0]);
  } else if (name === 'abs') {
    code.emit(rows.CMP(view), sources[0], immediate(0)).emit(rows.CNEG(view, rows.Condition.Mi), result, sources[0]);
  } else if (name === 'lrint') {
    const rounded = selection.temporary(type);
    code.emit(rows.FRINTX(viewOf(type)), rounded, sources[0]).emit(rows.FCVTZS(view, viewOf(type)), result, rounded);
  } else {
    throw selection.refusal(`AArch64 has no instruction for \`${name}\``);
  }
}

function selectWideProduct(selection: Selection, signed: boolean, step: StepId): void {
  const { ssa, code } = selection;
  const [low, high] = ssa.resultsOf(step);
  const factors = ssa.argumentsOf(step).map((input) => valueFor(selection, input));
  if (selection.isNeeded(high)) code.emit((signed ? rows.SMULH : rows.UMULH)(X), selection.valueOf(high), ...factors);
  if (selection.isNeeded(low)) code.emit(rows.MUL(X, rows.Factors.Whole), selection.valueOf(low), ...factors);
}

/** Only the vector unit counts bits, a byte at a time. */
function selectPopulationCount(selection: Selection, view: View, result: ValueId, source: ValueId): void {
  const [bytes, counts, total] = [selection.temporary('f64'), selection.temporary('f64'), selection.temporary('f64')];
  selection.code.emit(rows.FMOV(view === X ? D : S, view), bytes, source);
  selection.code.emit(rows.CNT, counts, bytes).emit(rows.ADDV, total, counts).emit(rows.FMOV(W, S), result, total);
}

function selectFunnelShift(selection: Selection, isLeft: boolean, view: View, result: ValueId): void {
  const { ssa, code, step } = selection;
  const [high, low, count] = ssa.argumentsOf(step);
  const [upper, lower] = [valueFor(selection, high), valueFor(selection, low)];
  const width = view.size * 8;
  const constant = ssa.integerOf(count);
  if (constant !== undefined) {
    const places = Number(constant & BigInt(width - 1));
    if (isLeft && places === 0) code.emit(rows.MOV(view), result, upper);
    else code.emit(rows.EXTR(view), result, upper, lower, immediate(isLeft ? width - places : places));
    return;
  }
  const places = shiftCount(selection, view, count);
  if (high === low) {
    return void code.emit(rows.ROR(view), result, upper, isLeft ? selection.compute(rows.NEG(view), places) : places);
  }
  // The other half shifts by the width less the count, in two steps, since that may be the whole width.
  const [along, against] = isLeft ? [rows.LSL(view), rows.LSR(view)] : [rows.LSR(view), rows.LSL(view)];
  const stepped = selection.compute(against, isLeft ? lower : upper, immediate(1));
  const rest = selection.compute(against, stepped, selection.compute(rows.MVN(view), places));
  code.emit(rows.ORR(view), result, selection.compute(along, isLeft ? upper : lower, places), rest);
}

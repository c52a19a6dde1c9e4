/** Loads and stores that order no other access. */
import { NONE, type ValueId } from '@placement/contracts';
import { bytesOf, integerType, isFloat, isLocal, Op, type SsaOperand, type StepId } from '@placement/ir';
import { type Argument, operand, type View } from '@placement/machine-ir';
import type { CodeWriter, Input, Selection } from '@placement/select';
import { viewOf, viewOfSize, X } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { memoryFor } from './addresses.js';
import { pointedAt, valueFor, valueOrZero } from './values.js';

export function emitLoad(selection: Selection, view: View, result: ValueId, load: StepId, signed: boolean): void {
  const { ssa, code } = selection;
  const size = bytesOf(ssa.typeOf(ssa.result(load)));
  code.emit((signed ? rows.LDRS : rows.LDR)(view, size), result, memoryFor(selection, ssa.addressOf(load), size));
  if (ssa.accessOf(load) !== 'plain') code.markVolatile();
}

export function selectLoad(selection: Selection, load: StepId): void {
  const local = selection.ssa.result(load);
  emitLoad(selection, viewOf(selection.ssa.typeOf(local)), selection.valueOf(local), load, false);
}

export function selectStore(selection: Selection, store: StepId): void {
  const { ssa, code } = selection;
  const stored = ssa.storedOf(store);
  const next = ssa.next(store);
  if (ssa.opOf(next) === Op.Store && ssa.accessOf(next) === 'plain')
    makeConstantEarly(selection, ssa.storedOf(next), stored);
  storeTo(selection, memoryFor(selection, ssa.addressOf(store), bytesOf(ssa.typeOf(stored))), stored);
  if (ssa.accessOf(store) !== 'plain') code.markVolatile();
}

/** To ask for a constant again moves its def up, from between two stores that may then pair. */
function makeConstantEarly(selection: Selection, later: SsaOperand, earlier: SsaOperand): void {
  const { ssa } = selection;
  const size = bytesOf(ssa.typeOf(later));
  if (isLocal(later) || ssa.isUndefined(later) || size < 4 || size !== bytesOf(ssa.typeOf(earlier))) return;
  const constant = storedForm(selection, later);
  (isFloat(ssa.typeOf(constant)) ? valueFor : valueOrZero)(selection, constant);
}

export function storeTo(selection: Selection, memory: Argument, given: SsaOperand): void {
  const stored = storedForm(selection, given);
  const type = selection.ssa.typeOf(stored);
  const size = bytesOf(type);
  if (isFloat(type)) emitStore(selection.code, viewOf(type), size, memory, valueFor(selection, stored));
  else emitStore(selection.code, viewOfSize(size), size, memory, valueOrZero(selection, stored));
}

/** The data is the first operand, as a load's is. */
export function emitStore(code: CodeWriter, view: View, size: number, memory: Argument, data: Input): void {
  const row = rows.STR(view, size);
  if (typeof data !== 'number') code.emit(row, memory, data);
  else code.begin(row.name).use(data).line(row, code.address(memory), operand(0));
}

/** Memory doesn't care which kind of register the bits come from. */
function storedForm(selection: Selection, stored: SsaOperand): SsaOperand {
  const { ssa } = selection;
  const constant = isLocal(stored) ? undefined : ssa.constantOf(stored);
  if (constant?.kind === 'float' && constant.type !== 'f128')
    return ssa.integer(integerType(bytesOf(constant.type) * 8), constant.bits);
  const cast = selection.soleDefinitionAs(Op.Bitcast, stored);
  return cast === NONE ? stored : ssa.inputOf(cast);
}

export function selectStorePair(selection: Selection, [address, low, high]: readonly SsaOperand[]): void {
  const { code } = selection;
  const halves = [valueFor(selection, low), valueFor(selection, high)];
  const memory = pointedAt(selection, address);
  code.begin('stp').use(halves[0]).use(halves[1]);
  code.line(rows.STP(X), code.address(memory), operand(0), operand(1));
}

/** Selects the intrinsics of the table. */
import { Constraint } from '@placement/contracts';
import { bitsOf, isInteger, isVector, laneCountOf, lanesOfBits, type SsaOperand, type StepId } from '@placement/ir';
import type { Type } from '@placement/ir';
import { immediate, operand } from '@placement/machine-ir';
import type { Input, Selection } from '@placement/select';
import { RUN } from '../../machine.js';
import * as rows from '../../opcodes/vector/table.js';
import { pointedAt, valueOrZero } from '../values.js';
import { laneBitsIn } from './intrinsic-shapes.js';
import { type ListIntrinsic, neonIntrinsics, type RowIntrinsic } from './intrinsic-table.js';
import { fromInteger } from './lanes.js';
import { computed, constantBits, registerFor, registersFor } from './operands.js';
import { emitPairedHalves, halvesOf } from './widening.js';

export function selectTargetIntrinsic(selection: Selection, step: StepId): void {
  const name = selection.ssa.targetIntrinsicOf(step);
  const intrinsic = neonIntrinsics().get(name);
  if (intrinsic === undefined) throw selection.refusal(`AArch64 has no instruction for \`${name}\``);
  if ('row' in intrinsic) selectRow(selection, step, intrinsic);
  else if (intrinsic.kind === 'tblN' || intrinsic.kind === 'tbxN') selectLookUp(selection, step, intrinsic);
  else selectAccess(selection, step, intrinsic);
}

function requireConstant(selection: Selection, given: SsaOperand, type: Type, least: number, most: number): number {
  const { ssa } = selection;
  const bits = isVector(type) ? constantBits(ssa, given) : ssa.unsignedOf(given);
  const [first, ...rest] = bits === undefined ? [] : lanesOfBits(bits, laneBitsIn(type), laneCountOf(type));
  if (first >= least && first <= most && rest.every((lane) => lane === first)) return Number(first);
  const name = ssa.targetIntrinsicOf(selection.step);
  throw selection.refusal(`the count or the lane of \`${name}\` must be a constant from ${least} to ${most}`);
}

function selectRow(selection: Selection, step: StepId, intrinsic: RowIntrinsic): void {
  const { ssa, code } = selection;
  const { kind, row, lanes, parameters, results, count, resultLane, rounds } = intrinsic;
  const given = ssa.argumentsOf(step);
  const result = selection.valueOf(ssa.result(step));
  if (kind === 'long') {
    return emitPairedHalves(selection, row, lanes.bits, [result], halvesOf(selection, given[0], given[1]));
  }
  let inputs = given.map((input, index): Input => {
    const type = parameters[index];
    if (count !== undefined && index === given.length - 1) {
      return immediate(requireConstant(selection, input, type, count.least, count.most));
    }
    if (!isInteger(type)) return registerFor(selection, input);
    return computed(selection, fromInteger(bitsOf(type)), valueOrZero(selection, input));
  });
  if (kind === 'byLane') inputs = [inputs[0], computed(selection, rows.DUP_LANE(lanes), inputs[1], inputs[2])];
  for (let round = 0; round < (rounds ?? 0); round++) {
    const register = round === 0 ? inputs[0] : computed(selection, row(lanes), ...inputs);
    inputs = [register, register];
  }
  if (!isInteger(results[0])) return void code.emit(row(lanes), result, ...inputs);
  const move = (resultLane?.isSigned === true ? rows.SMOV : rows.UMOV)(resultLane?.bits ?? bitsOf(results[0]));
  code.emit(move, result, computed(selection, row(lanes), ...inputs), immediate(0));
}

function selectLookUp(selection: Selection, step: StepId, { kind, registers, lanes }: ListIntrinsic): void {
  const { ssa, code } = selection;
  const inputs = registersFor(selection, ...ssa.argumentsOf(step));
  code.emit((kind === 'tblN' ? rows.TBL : rows.TBX)(registers, lanes), selection.valueOf(ssa.result(step)), ...inputs);
  if (registers > 1) code.group(kind === 'tblN' ? 1 : 2, registers, RUN);
}

function selectAccess(selection: Selection, step: StepId, { kind, registers, lanes }: ListIntrinsic): void {
  const { ssa, code } = selection;
  const given = ssa.argumentsOf(step);
  const results = ssa.resultsOf(step).map((result) => selection.valueOf(result));
  const inputs = given.length > 1 ? registersFor(selection, ...given.slice(0, registers)) : [];
  const memory = pointedAt(selection, given[given.length - 1]);
  const laneCount = (lanes.view.size * 8) / lanes.bits;
  if (kind === 'ldNlane' || kind === 'stNlane') {
    const lane = requireConstant(selection, given[registers], 'i64', 0, laneCount - 1);
    if (kind === 'stNlane') code.emit(rows.STORE_LANE(lanes.bits)(registers, lane), ...inputs, memory);
    else {
      const row = rows.LOAD_LANE(lanes.bits)(registers, lane);
      code.begin(row.name);
      results.forEach((result, index) => code.def(result, Constraint.Tied, registers + index));
      inputs.forEach((input) => code.use(input));
      code.line(row, ...[...results, ...inputs].map((_, position) => operand(position)), code.address(memory));
    }
    return void code.group(results.length, registers, RUN);
  }
  // Single lanes lie end to end already, and have no woven form.
  const isWoven = (kind === 'ldN' || kind === 'stN') && laneCount > 1;
  const load = kind === 'ldNr' ? rows.LOAD_ALL_LANES : isWoven ? rows.LOAD_WOVEN : rows.LOAD_END_TO_END;
  const row = results.length > 0 ? load : isWoven ? rows.STORE_WOVEN : rows.STORE_END_TO_END;
  code.emit(row(registers, lanes), ...results, ...inputs, memory).group(0, registers, RUN);
}

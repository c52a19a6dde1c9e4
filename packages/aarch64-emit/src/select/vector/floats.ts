/** Products of floats, which can take a factor from one lane of a register. */
import { NONE, type ValueId } from '@placement/contracts';
import { ANY_LANE, isFloat, type SsaOperand } from '@placement/ir';
import { immediate } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { whole } from '../../opcodes/vector/lanes.js';
import * as rows from '../../opcodes/vector/table.js';
import { asLane, type LaneSource } from './lanes.js';
import { madeBy, registerFor, registersFor, solelyBy } from './operands.js';

/** The lane that fills the operand. */
function repeatedLane(selection: Selection, operand: SsaOperand, bits: number): LaneSource | undefined {
  const { ssa } = selection;
  const splat = madeBy(selection, operand, 'splat', bits);
  if (splat !== NONE && isFloat(ssa.typeOf(ssa.operand(splat, 0))))
    return asLane(selection, ssa.operand(splat, 0), bits);
  const shuffle = madeBy(selection, operand, 'shuffle', bits);
  const [lane, ...rest] = shuffle === NONE ? [] : ssa.formOf(shuffle).lanes.filter((each) => each !== ANY_LANE);
  if (lane === undefined || rest.some((each) => each !== lane)) return undefined;
  const count = 128 / bits;
  return {
    register: registerFor(selection, ssa.operand(shuffle, Number(lane >= count))),
    lane: immediate(lane % count),
  };
}

/** With a third operand, it is fused with a sum. */
export function selectFloatProduct(
  selection: Selection,
  result: ValueId,
  operands: readonly SsaOperand[],
  bits: number,
): void {
  const { ssa, code } = selection;
  const [lanes, factors] = [whole(bits), operands.slice(0, 2)];
  const total = registersFor(selection, ...operands.slice(2));
  let mnemonic: 'fmul' | 'fmla' | 'fmls' = total.length === 0 ? 'fmul' : 'fmla';
  // `fmls` negates its first factor, which shows in the sign of a NaN.
  const negation = total.length === 0 ? NONE : solelyBy(selection, factors[0], 'fneg', bits);
  if (negation !== NONE) [mnemonic, factors[0]] = ['fmls', ssa.operand(negation, 0)];
  for (const at of negation === NONE ? [1, 0] : [1]) {
    const source = repeatedLane(selection, factors[at], bits);
    if (source === undefined) continue;
    const other = registerFor(selection, factors[1 - at]);
    return void code.emit(rows.BY_LANE(mnemonic, lanes), result, ...total, other, source.register, source.lane);
  }
  const row = mnemonic === 'fmul' ? rows.BINARY(mnemonic, lanes) : rows.TERNARY(mnemonic, lanes);
  code.emit(row, result, ...total, ...registersFor(selection, ...factors));
}

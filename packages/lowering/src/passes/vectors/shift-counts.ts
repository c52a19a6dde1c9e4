import { Op, type SsaFunction } from '@placement/ir';
import { laneBitsOf } from './arrangements.js';

/**
 * A selector is promised that a constant count for all lanes is above 0 and below their width. `shiftBy` sees to that,
 * but propagation may then make any constant of a count that was a local.
 */
export function boundShiftCounts(ssa: SsaFunction): void {
  for (const step of ssa.allSteps()) {
    if (ssa.opOf(step) !== Op.Vector) continue;
    const { operation, type } = ssa.formOf(step);
    if (operation !== 'shl_all' && operation !== 'lshr_all' && operation !== 'ashr_all') continue;
    const given = ssa.numberOf(ssa.rightOf(step));
    if (given === undefined) continue;
    const count = given & (laneBitsOf(type) - 1);
    if (count === 0) {
      const shifted = ssa.leftOf(step);
      ssa.setOp(step, Op.Copy);
      ssa.resize(step, 1, 0);
      ssa.setOperand(step, 0, shifted);
    } else if (count !== given) ssa.setOperand(step, 1, ssa.integer('i32', count));
  }
}

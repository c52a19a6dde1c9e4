import { NONE } from '@placement/contracts';
import { Effect, Op, type SsaFunction, type StepId } from '@placement/ir';

const FARTHEST = 32;

/**
 * The loop vectoriser loads a group of interleaved fields anew for each statement that reads them. This makes a repeat a
 * copy of the first load, so the two also share the shuffles that take the fields apart.
 */
export function shareRepeatedLoads(ssa: SsaFunction, steps: readonly StepId[]): void {
  const isPlainLoad = (step: StepId): boolean => ssa.opOf(step) === Op.Load && ssa.accessOf(step) === 'plain';
  for (const load of steps.filter(isPlainLoad)) {
    let step = ssa.previous(load);
    for (let distance = 0; distance < FARTHEST && step !== NONE; distance++, step = ssa.previous(step)) {
      if (ssa.effectOf(step) === Effect.OrdersLoads) break;
      if (!isPlainLoad(step) || ssa.addressOf(step) !== ssa.addressOf(load)) continue;
      if (ssa.typeOf(ssa.result(step)) !== ssa.typeOf(ssa.result(load))) continue;
      ssa.setOp(load, Op.Copy);
      ssa.setOperand(load, 0, ssa.result(step));
      break;
    }
  }
}

import { NONE } from '@placement/contracts';
import { type LocalId, Op, type SsaFunction } from '@placement/ir';

/** The strictest alignment that a frame object can have. The address of a stricter `reserve` is computed. */
const FRAME_ALIGN = 16;

/** The locals that stand for a fixed place in the frame, throughout the function. */
export function frameAddressesOf(ssa: SsaFunction): Set<LocalId> {
  const addresses = ssa.parameters.filter((_, index) => ssa.signature.parameters[index].passing.kind === 'stackCopy');
  for (let block = 0; block < ssa.blockCount; block++) {
    for (let step = ssa.firstStep(block); step !== NONE; step = ssa.next(step)) {
      if (ssa.opOf(step) === Op.Reserve && ssa.alignOf(step) <= FRAME_ALIGN) addresses.push(ssa.result(step));
    }
  }
  return new Set(addresses.filter((local) => !ssa.isMutable(local)));
}

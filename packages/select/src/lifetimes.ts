import { NONE } from '@placement/contracts';
import { type BlockId, type LocalId, Op, type SsaFunction } from '@placement/ir';

export interface Marker {
  readonly block: BlockId;
  /** The result of a `reserve`. */
  readonly local: LocalId;
  readonly starts: boolean;
}

/** Removes the lifetime markers, so that they part no pattern and count as no use. Gives them in order. */
export function takeMarkers(ssa: SsaFunction): Marker[] | undefined {
  if (ssa.countMade(Op.Reserve) === 0 || ssa.countMade(Op.Intrinsic) === 0) return undefined;
  let markers: Marker[] | undefined;
  for (let block = 0; block < ssa.blockCount; block++) {
    for (let step = ssa.firstStep(block); step !== NONE; step = ssa.next(step)) {
      if (ssa.opOf(step) !== Op.Intrinsic) continue;
      const name = ssa.intrinsicOf(step);
      if (name !== 'lifetime_start' && name !== 'lifetime_end') continue;
      (markers ??= []).push({ block, local: ssa.operand(step, 0) as LocalId, starts: name === 'lifetime_start' });
      ssa.remove(step);
    }
  }
  return markers;
}

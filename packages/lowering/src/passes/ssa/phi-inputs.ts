import { type BlockId, Op, type SsaFunction, type SsaOperand } from '@placement/ir';
import type { ControlFlow } from '../flow/control-flow.js';
import { END, Lists } from '../lists.js';

/** The inputs of phis, by the block that they come from. */
export class PhiInputs {
  /** The two run in step: a successor that has phis, and which input of those is the block's own. */
  private readonly targets: Lists;
  private readonly ways: Lists;

  constructor(
    private readonly ssa: SsaFunction,
    flow: ControlFlow,
  ) {
    this.targets = new Lists(flow.blockCount);
    this.ways = new Lists(flow.blockCount);
    for (let rank = 1; rank < flow.order.length; rank++) {
      const target = flow.order[rank];
      for (let way = 0; ssa.hasPhis(target) && way < flow.predecessorCount(target); way++) {
        this.targets.add(flow.predecessor(target, way), target);
        this.ways.add(flow.predecessor(target, way), way);
      }
    }
  }

  replaceFrom(source: BlockId, replace: (input: SsaOperand) => SsaOperand): void {
    const { ssa, targets } = this;
    for (let entry = targets.first(source); entry !== END; entry = targets.next(entry)) {
      const way = this.ways.valueAt(entry);
      for (let phi = ssa.firstStep(targets.valueAt(entry)); ssa.opOf(phi) === Op.Phi; phi = ssa.next(phi)) {
        ssa.setOperand(phi, way, replace(ssa.operand(phi, way)));
      }
    }
  }
}

import { newIntegers, NONE } from '@placement/contracts';
import { Op, type SsaFunction, type StepId } from '@placement/ir';

const FILLS_A_CELL = [Op.Reserve, Op.Store, Op.Zext];

/** Keeps each binding just after the instruction that it follows, while a pass adds others and splits blocks. */
export class PinnedBindings {
  private readonly firstNew: StepId;
  /** By binding: that instruction, or `NONE` at a block's start. */
  private readonly pins: StepId[] = [];

  constructor(private readonly ssa: SsaFunction) {
    this.firstNew = ssa.stepCount;
    let [block, index, pin] = [NONE, 0, NONE];
    for (const binding of ssa.debug?.bindings ?? []) {
      if (binding.block !== block || binding.index < index) [block, index, pin] = [binding.block, 0, NONE];
      for (; index < binding.index; index++) pin = pin === NONE ? ssa.afterPhis(block) : ssa.next(pin);
      this.pins.push(pin);
    }
  }

  /** `newIds` says how the blocks were renumbered. A binding also waits for the cells that were added at its point. */
  restore(newIds?: Int32Array): void {
    const { ssa, pins } = this;
    if (ssa.debug === undefined || pins.length === 0) return;
    const indices = newIntegers(ssa.stepCount);
    for (let block = 0; block < ssa.blockCount; block++) {
      for (let step = ssa.afterPhis(block), index = 0; step !== NONE; step = ssa.next(step)) indices[step] = index++;
    }
    const bindings = ssa.debug.bindings.map((binding, at) => {
      let step = pins[at] === NONE ? ssa.afterPhis(newIds?.[binding.block] ?? binding.block) : ssa.next(pins[at]);
      while (step >= this.firstNew && FILLS_A_CELL.includes(ssa.opOf(step))) step = ssa.next(step);
      return { ...binding, block: ssa.blockOf(step), index: indices[step] };
    });
    ssa.debug = { ...ssa.debug, bindings };
  }
}

import { NONE } from '@placement/contracts';
import type { BlockId, SsaOperand, StepId } from '@placement/ir';
import { Builder } from './builder.js';

/** A builder for the expansions that need branches, and so split the block that they stand in. */
export class SplittingBuilder extends Builder {
  /** Offers each step to `expand`, which says whether what it has written replaces it. Returns whether any was. */
  rewrite(expand: (step: StepId) => boolean): boolean {
    const { ssa, writer } = this;
    let hasReplaced = false;
    for (const block of this.draft.flow.order) {
      writer.atEnd(block);
      for (let step = ssa.takeSteps(block), next; step !== NONE; step = next) {
        next = ssa.next(step);
        writer.position = ssa.positionOf(step);
        if (expand(step)) hasReplaced = true;
        else writer.put(step);
      }
    }
    return hasReplaced;
  }

  newBlock(): BlockId {
    return this.draft.addBlock(this.writer.block);
  }

  /** `for (state = initial; goesOn(state); state = advance(state))`. Gives the last state. */
  loop(
    initial: SsaOperand,
    probability: number,
    goesOn: (state: SsaOperand) => SsaOperand,
    advance: (state: SsaOperand) => SsaOperand,
  ): SsaOperand {
    const { ssa, writer } = this;
    const [before, head, body, after] = [writer.block, this.newBlock(), this.newBlock(), this.newBlock()];
    const state = ssa.addLocal(ssa.typeOf(initial));
    writer.jump(head);
    const phi = writer.atEnd(head).phi(state, [initial, state], [before, body]);
    writer.branch(goesOn(state), body, after, probability);
    writer.atEnd(body);
    ssa.setOperand(phi, 1, advance(state));
    writer.jump(head);
    writer.atEnd(after);
    return state;
  }
}

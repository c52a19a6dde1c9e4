import type { BlockId, Instruction, Operand } from '@placement/ir';
import { Builder } from '../builder.js';
import type { ControlFlow } from '../flow/control-flow.js';
import { branch, jump, unreachable } from '../terminators.js';

/** A builder for the expansions that need a loop, and so split the block that they stand in. */
export class LoopBuilder extends Builder {
  private block: BlockId = 0;

  /** Replaces each instruction that is picked with what `expand` builds. Returns whether it picked any. */
  rewrite<Picked extends Instruction>(
    flow: ControlFlow,
    isPicked: (instruction: Instruction) => instruction is Picked,
    expand: (instruction: Picked) => void,
  ): boolean {
    const { blocks } = this.draft;
    const origins = flow.order.filter((block) => blocks[block].instructions.some(isPicked));
    for (const origin of origins) {
      const { instructions, terminator } = blocks[origin];
      this.enter(origin);
      for (const instruction of instructions) {
        this.position = instruction.position;
        if (isPicked(instruction)) expand(instruction);
        else this.output.push(instruction);
      }
      blocks[this.block].terminator = terminator;
    }
    return origins.length > 0;
  }

  /** `for (state = initial; goesOn(state); state = advance(state))`. Gives the last state. */
  loop(
    initial: Operand,
    probability: number,
    goesOn: (state: Operand) => Operand,
    advance: (state: Operand) => Operand,
  ): Operand {
    const { draft, position, block: before } = this;
    const [head, body, after] = [0, 1, 2].map(() => draft.addBlock(unreachable(position), before));
    const state = draft.addLocal(this.typeOf(initial));
    draft.blocks[before].terminator = jump(head, position);
    this.enter(head);
    draft.blocks[head].terminator = branch(goesOn(state), body, after, probability, position);
    this.enter(body);
    const values = [initial, advance(state)];
    draft.blocks[head].phis.push({ kind: 'phi', result: state, blocks: [before, body], values, position });
    draft.blocks[body].terminator = jump(head, position);
    this.enter(after);
    return state;
  }

  private enter(block: BlockId): void {
    this.block = block;
    this.output = this.draft.blocks[block].instructions = [];
  }
}

import {
  BindingKind,
  type BlockId,
  earlyPoint,
  firstAbove,
  type InstructionId,
  type Liveness,
} from '@placement/contracts';
import { newBytes, NONE, type Problem, type ValueId } from '@placement/contracts';

/** No more than this many bindings are carried into one block, which keeps the flow linear. */
const MOST_CARRIED = 256;

/** Which of a Problem's bindings are in force where. */
export class BindingFlow {
  private readonly entering: (readonly number[] | undefined)[];

  /** Iterates to a fixed point: a binding enters a block only if each way in brings one that says the same. */
  constructor(
    private readonly problem: Problem,
    private readonly liveness: Liveness,
  ) {
    this.entering = new Array<undefined>(problem.blockCount).fill(undefined);
    this.entering[0] = [];
    const isStale = newBytes(problem.blockCount);
    isStale[0] = 1;
    while (isStale.includes(1)) {
      for (const block of problem.flow.reversePostorder) {
        if (isStale[block] === 0) continue;
        isStale[block] = 0;
        const leaving = this.leaving(block);
        for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
          if (this.meet(problem.targetOf(edge), leaving)) isStale[problem.targetOf(edge)] = 1;
        }
      }
    }
  }

  /** Each bound value is live at the block's start. */
  at(block: BlockId): readonly number[] {
    return this.entering[block] ?? [];
  }

  /** The bindings of an instruction go from this one up to the next instruction's first. */
  firstBinding(instruction: InstructionId): number {
    const { bindingInstruction } = this.problem.columns;
    return firstAbove(bindingInstruction, 0, bindingInstruction.length, instruction - 1);
  }

  /** `NONE` unless it binds a value. */
  valueOf(binding: number): ValueId {
    const { bindingKind, bindingTarget } = this.problem.columns;
    return bindingKind[binding] === BindingKind.Value ? bindingTarget[binding] : NONE;
  }

  /** Whether the two describe some of the same bits of one variable. */
  overlap(a: number, b: number): boolean {
    const { bindingVariable, bindingPieceOffset: offset, bindingPieceSize: size } = this.problem.columns;
    if (bindingVariable[a] !== bindingVariable[b]) return false;
    return size[a] === 0 || size[b] === 0 || (offset[a] < offset[b] + size[b] && offset[b] < offset[a] + size[a]);
  }

  private leaving(block: BlockId): number[] {
    const { problem } = this;
    let active = [...this.at(block)];
    let binding = this.firstBinding(problem.firstInstruction(block));
    for (let at = problem.firstInstruction(block); at < problem.endInstruction(block); at++) {
      for (; problem.columns.bindingInstruction[binding] === at; binding++) {
        active = active.filter((other) => !this.overlap(other, binding));
        if (problem.columns.bindingKind[binding] !== BindingKind.Nothing) active.push(binding);
      }
      const isOverwritten = (other: number): boolean => problem.defOf(at, this.valueOf(other)) !== NONE;
      if (active.some(isOverwritten)) active = active.filter((other) => !isOverwritten(other));
    }
    return active;
  }

  /** Gives whether what enters the block has changed. */
  private meet(block: BlockId, arriving: readonly number[]): boolean {
    const known = this.entering[block];
    if (known === undefined) {
      this.entering[block] = arriving.filter((binding) => this.survivesInto(block, binding)).slice(-MOST_CARRIED);
      return true;
    }
    const same = new Set(arriving);
    const kept = known.filter((binding) => same.has(binding) || arriving.some((other) => this.agree(binding, other)));
    this.entering[block] = kept;
    return kept.length < known.length;
  }

  private survivesInto(block: BlockId, binding: number): boolean {
    const { problem } = this;
    const value = this.valueOf(binding);
    return (
      value === NONE ||
      (this.liveness.covers(value, earlyPoint(problem.firstInstruction(block))) && !problem.startsBlock(block, value))
    );
  }

  private agree(a: number, b: number): boolean {
    const { bindingVariable, bindingKind, bindingTarget, bindingPieceOffset, bindingPieceSize } = this.problem.columns;
    return (
      bindingVariable[a] === bindingVariable[b] &&
      bindingKind[a] === bindingKind[b] &&
      bindingTarget[a] === bindingTarget[b] &&
      bindingPieceOffset[a] === bindingPieceOffset[b] &&
      bindingPieceSize[a] === bindingPieceSize[b]
    );
  }
}

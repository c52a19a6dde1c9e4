import { NONE } from '@placement/contracts';
import type { Block, Instruction, Phi } from '@placement/ir';
import type { Draft } from '../draft.js';
import { filled, type ControlFlow } from '../flow/control-flow.js';
import { Effect, StepReader } from '../step-reader.js';

type Step = Instruction | Phi;

/** Drops what no effect depends on, cycles of phis included. Returns the number of uses that each local has left. */
export function removeDeadCode(draft: Draft, { order }: ControlFlow): number[] {
  const marker = new Marker(draft.locals.length);
  const doubtful: Block[] = [];
  for (let index = order.length - 1; index >= 0; index--) {
    if (!marker.visitBlock(draft.blocks[order[index]])) doubtful.push(draft.blocks[order[index]]);
  }
  marker.visitRevived();
  for (let index = 0; index < doubtful.length; index++) {
    marker.sweep(doubtful[index].phis);
    marker.sweep(doubtful[index].instructions);
  }
  return marker.useCounts;
}

class Marker {
  readonly useCounts: number[];
  private readonly reader = new StepReader();
  /** A def that was passed over as unused, until a use on a back edge shows otherwise. */
  private readonly skipped: (Step | undefined)[];
  private readonly revived: Step[] = [];

  constructor(localCount: number) {
    this.useCounts = filled(localCount, 0);
    this.skipped = new Array<Step | undefined>(localCount);
  }

  /** Returns whether all of it is known to be live. */
  visitBlock({ phis, instructions, terminator }: Block): boolean {
    this.reader.read(terminator);
    this.countUses();
    const areInstructionsLive = this.visitBackwards(instructions);
    return this.visitBackwards(phis) && areInstructionsLive;
  }

  visitRevived(): void {
    for (let step = this.revived.pop(); step !== undefined; step = this.revived.pop()) {
      this.reader.read(step);
      const { result, results } = this.reader;
      // Each of several results may have revived it.
      if (this.skipped[result === NONE ? results[0] : result] === undefined) continue;
      this.setSkipped(undefined);
      this.countUses();
    }
  }

  sweep(steps: Step[]): void {
    let kept = 0;
    for (let index = 0; index < steps.length; index++) {
      this.reader.read(steps[index]);
      if (this.isLive()) steps[kept++] = steps[index];
    }
    if (kept < steps.length) steps.length = kept;
  }

  private visitBackwards(steps: readonly Step[]): boolean {
    let areAllLive = true;
    for (let index = steps.length - 1; index >= 0; index--) {
      this.reader.read(steps[index]);
      if (this.isLive()) {
        this.countUses();
      } else {
        this.setSkipped(steps[index]);
        areAllLive = false;
      }
    }
    return areAllLive;
  }

  // These three are about the step that the reader holds.

  private isLive(): boolean {
    const { effect, result, results } = this.reader;
    if (effect === Effect.OrdersLoads) return true;
    if (result !== NONE) return this.useCounts[result] > 0;
    for (let index = 0; index < results.length; index++) if (this.useCounts[results[index]] > 0) return true;
    return false;
  }

  private countUses(): void {
    const { uses, useCount } = this.reader;
    for (let index = 0; index < useCount; index++) {
      const skipped = this.useCounts[uses[index]]++ === 0 ? this.skipped[uses[index]] : undefined;
      if (skipped !== undefined) this.revived.push(skipped);
    }
  }

  private setSkipped(step: Step | undefined): void {
    const { result, results } = this.reader;
    if (result !== NONE) this.skipped[result] = step;
    for (let index = 0; index < results.length; index++) this.skipped[results[index]] = step;
  }
}

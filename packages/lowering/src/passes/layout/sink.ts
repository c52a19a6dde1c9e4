import { newIntegers, NONE } from '@placement/contracts';
import { type BlockId, Effect, isLocal, Op, type SsaFunction, type SsaOperand, type StepId } from '@placement/ir';
import type { ControlFlow } from '../flow/control-flow.js';
import type { Loops } from '../flow/loops.js';
import { ownsItsTargets } from '../flow/own-edges.js';

const UNUSED = -1;
const SEVERAL = -2;
/** Sinking may lengthen the operands' live ranges, so it must save at least this share of the runs. */
const LEAST_SAVING = 0.01;

/**
 * Moves an instruction to the one block that uses its result, if that runs less often and is in no further loop.
 * A load moves only to a block that its own alone leads to, and past nothing that writes memory.
 */
export function sinkInstructions(ssa: SsaFunction, flow: ControlFlow, loops: Loops, frequencies: Float64Array): void {
  const { order } = flow;
  if (order.length === 1) return;
  const sinker = new Sinker(ssa, flow, loops, frequencies);
  for (let rank = 1; rank < order.length; rank++) sinker.notePhiInputs(order[rank]);
  // Backwards, so that an instruction's operands can follow it.
  for (let rank = order.length - 1; rank >= 0; rank--) sinker.visit(order[rank]);
}

class Sinker {
  /** By local: the one block that uses it. */
  private readonly userOf: Int32Array;
  /** By block that has been visited: its first step after the phis and a landing pad. */
  private readonly fronts: Int32Array;

  constructor(
    private readonly ssa: SsaFunction,
    private readonly flow: ControlFlow,
    private readonly loops: Loops,
    private readonly frequencies: Float64Array,
  ) {
    this.userOf = newIntegers(ssa.localCount).fill(UNUSED);
    this.fronts = newIntegers(flow.blockCount);
  }

  notePhiInputs(block: BlockId): void {
    const { ssa } = this;
    for (let phi = ssa.firstStep(block); ssa.opOf(phi) === Op.Phi; phi = ssa.next(phi)) {
      for (let way = 0; way < ssa.operandCount(phi); way++) this.noteUse(ssa.operand(phi, way), ssa.target(phi, way));
    }
  }

  visit(block: BlockId): void {
    const { ssa, fronts } = this;
    const terminator = ssa.terminatorOf(block);
    let memoryWritten = ownsItsTargets(ssa.opOf(terminator));
    for (let step = terminator, previous: StepId; step !== NONE && ssa.opOf(step) !== Op.Phi; step = previous) {
      previous = ssa.previous(step);
      const effect = ssa.effectOf(step);
      let home = block;
      if (effect === Effect.None || effect === Effect.ReadsMemory) {
        const user = this.userOf[ssa.result(step)];
        if (user >= 0 && user !== block && this.isWorthMoving(block, user)) {
          if (effect === Effect.None || (!memoryWritten && this.flow.onlyPredecessor(user) === block)) home = user;
        }
      } else if (step !== terminator && !ssa.isLifetimeMarker(step)) memoryWritten = true;
      if (home !== block) ssa.moveBefore(step, fronts[home]);
      if (ssa.opOf(step) !== Op.LandingPad) fronts[home] = step;
      for (let index = ssa.operandCount(step) - 1; index >= 0; index--) this.noteUse(ssa.operand(step, index), home);
    }
  }

  private isWorthMoving(from: BlockId, to: BlockId): boolean {
    const { frequencies, loops } = this;
    return frequencies[to] < frequencies[from] * (1 - LEAST_SAVING) && loops.loopOf[to] === loops.loopOf[from];
  }

  private noteUse(operand: SsaOperand, user: BlockId): void {
    const { userOf } = this;
    if (isLocal(operand) && userOf[operand] !== user) userOf[operand] = userOf[operand] === UNUSED ? user : SEVERAL;
  }
}

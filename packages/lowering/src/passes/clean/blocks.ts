import { NONE } from '@placement/contracts';
import { type BlockId, isLocal, Op, type SsaFunction, type StepId, StepTrait, StepWriter } from '@placement/ir';
import type { Draft } from '../draft.js';
import { identity } from '../flow/control-flow.js';
import { ownsItsTargets } from '../flow/own-edges.js';

/** Sends each edge past empty blocks, where the block beyond has no phi. Those that an edge owns stay. */
export function threadEmptyBlocks(draft: Draft): void {
  const { ssa } = draft;
  const { order } = draft.flow;
  let destinations: Int32Array | undefined;
  for (let rank = order.length - 1; rank > 0; rank--) {
    const jump = ssa.firstStep(order[rank]);
    if (ssa.opOf(jump) !== Op.Jump || ssa.hasPhis(ssa.target(jump, 0))) continue;
    destinations ??= identity(ssa.blockCount);
    destinations[order[rank]] = destinations[ssa.target(jump, 0)];
  }
  if (destinations === undefined) return;
  for (let rank = 0; rank < order.length; rank++) {
    const terminator = ssa.terminatorOf(order[rank]);
    if (ssa.opOf(terminator) === Op.IndirectJump || ownsItsTargets(ssa.opOf(terminator))) continue;
    for (let way = 0; way < ssa.targetCount(terminator); way++) {
      ssa.setTarget(terminator, way, destinations[ssa.target(terminator, way)]);
    }
  }
  draft.edgesChanged();
}

/** Joins a block to the one that it jumps to, where nothing else goes there. */
export function mergeChains(draft: Draft): void {
  const { ssa, flow } = draft;
  for (let rank = 0; rank < flow.order.length; rank++) {
    const block = flow.order[rank];
    for (let jump = ssa.terminatorOf(block); ssa.opOf(jump) === Op.Jump; jump = ssa.terminatorOf(block)) {
      const target = ssa.target(jump, 0);
      if (flow.predecessorCount(target) > 1 || ssa.hasPhis(target)) break;
      absorb(draft, jump, target);
    }
  }
}

function absorb(draft: Draft, jump: StepId, target: BlockId): void {
  const { ssa } = draft;
  const writer = new StepWriter(ssa).replacing(jump);
  ssa.moveRest(ssa.firstStep(target), writer.block);
  draft.origins.set(writer.block, target);
  writer.atEnd(target).unreachable();
  draft.edgesChanged();
}

/** Where a tail call is followed by a jump to a block that only returns, returns at once, so the call can be a jump. */
export function returnAfterTailCalls(draft: Draft): void {
  const { ssa, flow } = draft;
  for (let rank = 1; rank < flow.order.length; rank++) {
    const block = flow.order[rank];
    const exit = ssa.terminatorOf(block);
    if (ssa.opOf(exit) !== Op.Return || ssa.afterPhis(block) !== exit) continue;
    for (let way = 0; way < flow.predecessorCount(block); way++) {
      const jump = ssa.terminatorOf(flow.predecessor(block, way));
      const call = ssa.previous(jump);
      if (ssa.opOf(jump) !== Op.Jump || call === NONE || !ssa.hasTrait(call, StepTrait.Tail)) continue;
      if (returnResults(ssa, call, exit, way)) draft.edgesChanged();
    }
  }
}

/** If `exit` returns just what the call gives. `way` says which input of the phis before it is the call's. */
function returnResults(ssa: SsaFunction, call: StepId, exit: StepId, way: number): boolean {
  const values = ssa.argumentsOf(exit);
  for (let phi = ssa.previous(exit); phi !== NONE; phi = ssa.previous(phi)) {
    for (let index = 0; index < values.length; index++) {
      if (ssa.operand(exit, index) === ssa.result(phi)) values[index] = ssa.operand(phi, way);
    }
  }
  const results = ssa.resultsOf(call);
  if (values.some((value, index) => value !== results[index])) return false;
  ssa.setPosition(new StepWriter(ssa).replacing(ssa.next(call)).return(values), ssa.positionOf(exit));
  return true;
}

/** A branch with one target for both outcomes becomes a jump, and so does a branch or a switch on a constant. */
export function dropIdleBranches(draft: Draft): void {
  const { ssa } = draft;
  const { order } = draft.flow;
  for (let rank = 0; rank < order.length; rank++) {
    const terminator = ssa.terminatorOf(order[rank]);
    const hasOneTarget = ssa.opOf(terminator) === Op.Branch && ssa.target(terminator, 0) === ssa.target(terminator, 1);
    const target = hasOneTarget ? ssa.target(terminator, 0) : knownTarget(ssa, terminator);
    if (target !== NONE) draft.jumpInstead(terminator, target);
  }
}

/** Where a branch or a switch on a constant goes. For another terminator it is `NONE`. */
export function knownTarget(ssa: SsaFunction, terminator: StepId): BlockId {
  const op = ssa.opOf(terminator);
  if ((op !== Op.Branch && op !== Op.Switch) || isLocal(ssa.inputOf(terminator))) return NONE;
  const value = ssa.integerOf(ssa.inputOf(terminator));
  if (op === Op.Branch) return ssa.target(terminator, value === 0n ? 1 : 0);
  if (value === undefined) return NONE;
  let way = ssa.targetCount(terminator) - 1;
  while (way > 0 && ssa.caseOf(terminator, way) !== value) way--;
  return ssa.target(terminator, way);
}

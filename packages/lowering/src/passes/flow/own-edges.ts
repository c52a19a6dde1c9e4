/**
 * An invoke and an assembly jump define values, and nothing can follow them in their blocks. So each of their edges
 * gets a block of its own, with no phi, where later passes and the selector put what must come next.
 */
import { NONE } from '@placement/contracts';
import { type BlockId, Op, type SsaFunction, type StepId, StepWriter } from '@placement/ir';
import type { Draft } from '../draft.js';
import type { ControlFlow } from './control-flow.js';

export function ownsItsTargets(op: Op): boolean {
  return op === Op.Invoke || op === Op.AssemblyJump;
}

/** Each block of the input keeps its number of instructions, by which debug information finds its places. */
export function giveEdgesOwnBlocks(draft: Draft): void {
  const { ssa } = draft;
  if (ssa.countMade(Op.Invoke) + ssa.countMade(Op.AssemblyJump) === 0) return;
  const { flow } = draft;
  const writer = new StepWriter(ssa);
  const sharedPads = new Map<BlockId, BlockId[]>();
  for (let block = 0; block < flow.blockCount; block++) {
    const step = ssa.terminatorOf(block);
    if (!ownsItsTargets(ssa.opOf(step))) continue;
    if (flow.rank[block] === NONE) {
      writer.replacing(step).unreachable();
      draft.edgesChanged();
      continue;
    }
    for (let way = 0; way < ssa.targetCount(step); way++) {
      const target = ssa.target(step, way);
      if (ssa.opOf(step) === Op.Invoke && isOwn(ssa, flow, target)) continue;
      const edge = draft.addBlock(block);
      writer.before(step).atEnd(edge).jump(target);
      ssa.setTarget(step, way, edge);
      if (ssa.opOf(step) !== Op.Invoke || way === 0) continue;
      if (sharedPads.get(target)?.push(edge) === undefined) sharedPads.set(target, [edge]);
    }
  }
  sharedPads.forEach((edges, block) => landOnEdges(writer, ssa.afterPhis(block), edges));
  draft.mendPhis();
}

function isOwn(ssa: SsaFunction, flow: ControlFlow, block: BlockId): boolean {
  return flow.predecessorCount(block) === 1 && !ssa.hasPhis(block);
}

/** Repeats a landing pad in each of the blocks that now lead to it, and leaves a copy in its place. */
function landOnEdges(writer: StepWriter, pad: StepId, edges: readonly BlockId[]): void {
  const { ssa } = writer;
  const [exception, selector] = ssa.resultsOf(pad);
  const exceptions = edges.map(() => ssa.addLocal('ptr'));
  const selectors = edges.map(() => (ssa.isMutable(selector) ? selector : ssa.addLocal('i32')));
  edges.forEach((edge, index) => {
    const jump = ssa.firstStep(edge);
    ssa.setPosition(jump, ssa.positionOf(pad));
    writer.before(jump).landingPad(exceptions[index], selectors[index], ssa.clausesOf(pad), ssa.isCleanup(pad));
  });
  const joined = ssa.addLocal('ptr');
  writer.replacing(pad).phi(joined, exceptions, edges);
  if (!ssa.isMutable(selector)) writer.phi(selector, selectors, edges);
  writer.copy(exception, joined);
}

/** Stands where an invoke's results first hold, and keeps the writer's position. */
export function enterNormalEdge(writer: StepWriter, invoke: StepId): StepWriter {
  writer.block = writer.ssa.normalOf(invoke);
  writer.following = writer.ssa.firstStep(writer.block);
  return writer;
}

/** Where an invoke unwinds, a mutable result keeps its old value. So it is assigned on the normal edge instead. */
export function assignOnNormalEdges(draft: Draft): void {
  const { ssa } = draft;
  if (ssa.countMade(Op.Invoke) === 0) return;
  const writer = new StepWriter(ssa);
  for (const block of draft.flow.order) {
    const invoke = ssa.terminatorOf(block);
    if (ssa.opOf(invoke) !== Op.Invoke) continue;
    enterNormalEdge(writer, invoke);
    for (let index = 0; index < ssa.resultCount(invoke); index++) {
      const result = ssa.resultAt(invoke, index);
      if (!ssa.isMutable(result)) continue;
      ssa.setResult(invoke, index, ssa.addLocal(ssa.typeOf(result)));
      writer.copy(result, ssa.resultAt(invoke, index));
    }
  }
}

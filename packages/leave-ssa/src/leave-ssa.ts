import { type EdgeId, EdgeSite, type Liveness, NONE, type Problem, type ValueId } from '@placement/contracts';
import { type BlockId, earlyPoint, latePoint, newReals, ValueTrait } from '@placement/contracts';
import { rename } from './rename.js';
import { Webs } from './webs.js';

/** A Problem in which block parameters and their arguments have become one value where they can. */
export interface Merged {
  /** It has the ids of the original: its values, blocks, edges, instructions and operands. */
  readonly problem: Problem;
  readonly liveness: Liveness;
  /** For each value of the original, the one that stands for it now. */
  readonly mergedInto: Int32Array;
}

/**
 * Renames a block parameter and those of its arguments that don't overlap it to one mutable value, hottest edge first.
 * The rest stay as parallel copies on their edges.
 *
 *     loop(%i):                     loop:
 *       %next = add %i       ==>      %i = add %i
 *       jump loop(%next)              jump loop
 */
export function leaveSsa(problem: Problem, liveness: Liveness): Merged {
  const webs = new Webs(problem.valueCount, liveness);
  const edges = edgesWithArguments(problem);
  if (edges.length === 0) return { problem, liveness, mergedInto: webs.roots() };
  for (let next = 0; next < edges.length; next++) {
    const edge = edges[next];
    const target = problem.targetOf(edge);
    for (let index = 0; index < problem.parameterCount(target); index++) {
      const parameter = problem.parameterOf(target, index);
      const argument = problem.argumentOf(edge, index);
      if (isUnread(problem, liveness, target, parameter)) continue;
      if (canMerge(problem, parameter) && canMerge(problem, argument)) webs.mergeUnlessOverlapping(parameter, argument);
    }
  }
  const mergedInto = webs.roots();
  return { problem: rename(problem, mergedInto), liveness: webs.mergedLiveness(), mergedInto };
}

/** Merged away, it would leave ranges that lead to no read: the rewriter would keep alive what the verifier lets die. */
function isUnread(problem: Problem, liveness: Liveness, block: BlockId, parameter: ValueId): boolean {
  const first = problem.firstInstruction(block);
  const range = liveness.rangeAt(parameter, earlyPoint(first));
  if (range !== NONE && liveness.to(range) > latePoint(first)) return false;
  for (let operand = problem.firstOperand(first); operand < problem.endOperand(first); operand++) {
    if (problem.valueOf(operand) === parameter && !problem.isDef(operand)) return false;
  }
  return true;
}

/** A web would lose the right to be rematerialised, or spread the duty to be in one place in memory. */
function canMerge(problem: Problem, value: ValueId): boolean {
  const traits = ValueTrait.Rematerialisable | ValueTrait.MemoryBound;
  return !problem.valueIs(value, traits) && problem.frameObjectOf(value) === NONE;
}

function edgesWithArguments(problem: Problem): EdgeId[] {
  const edges: EdgeId[] = [];
  const costs = newReals(problem.edgeCount);
  for (let edge = 0; edge < problem.edgeCount; edge++) {
    if (problem.parameterCount(problem.targetOf(edge)) === 0) continue;
    if (!problem.flow.isReachable(problem.flow.sourceOf(edge))) continue;
    edges.push(edge);
    costs[edge] = copyCost(problem, edge);
  }
  return edges.sort((a, b) => costs[b] - costs[a]);
}

const BACK_EDGE_FREQUENCY = 10;

function copyCost(problem: Problem, edge: EdgeId): number {
  const { flow } = problem;
  const { blockFrequency } = problem.columns;
  const source = flow.sourceOf(edge);
  const target = problem.targetOf(edge);
  const guess = flow.rankOf(target) <= flow.rankOf(source) ? BACK_EDGE_FREQUENCY : 1;
  const frequency = blockFrequency.length > 0 ? Math.min(blockFrequency[source], blockFrequency[target]) : guess;
  // On a sealed edge a copy goes through the stack. A block of its own costs a jump as well.
  if (flow.isSealed(edge)) return frequency * 4;
  return flow.siteOf(edge) === EdgeSite.OwnBlock ? frequency * 2 : frequency;
}

import { NONE } from '@placement/contracts';
import { type BlockId, Op, type SsaFunction, type StepId, StepWriter } from '@placement/ir';
import type { UseCounts } from '../clean/dead-code.js';
import type { Draft } from '../draft.js';

/**
 * Turns a branch on `a and b`, or on `a or b`, into two branches, so that neither compare needs a register.
 * It splits a condition only if the branch is its one use and its own block makes it.
 */
export function splitConditions(draft: Draft, order: Int32Array, uses: UseCounts): void {
  const { ssa } = draft;
  const pending: StepId[] = [];
  for (let rank = 0; rank < order.length; rank++) {
    const block = order[rank];
    if (ssa.opOf(ssa.terminatorOf(block)) !== Op.Branch) continue;
    for (let branch: StepId | undefined = ssa.terminatorOf(block); branch !== undefined; branch = pending.pop()) {
      const junction = uses.privateDefinition(ssa.conditionOf(branch));
      if (junction === NONE || ssa.blockOf(junction) !== block || junctionOf(ssa, junction) === undefined) continue;
      pending.push(branch, splitBranch(ssa, branch, junction, draft.addBlock(block)));
    }
  }
}

/** Meaningful only for a step that gives an `i1`. */
function junctionOf(ssa: SsaFunction, step: StepId): Op.And | Op.Or | undefined {
  const op = ssa.opOf(step);
  if (op !== Op.Select) return op === Op.And || op === Op.Or ? op : undefined;
  if (ssa.numberOf(ssa.whenFalseOf(step)) === 0) return Op.And;
  return ssa.numberOf(ssa.whenTrueOf(step)) === -1 ? Op.Or : undefined;
}

/** Leaves the first test in `branch`, and gives the second, in block `next`. Each takes half the early exit. */
function splitBranch(ssa: SsaFunction, branch: StepId, junction: StepId, next: BlockId): StepId {
  const isAnd = junctionOf(ssa, junction) === Op.And;
  const second = ssa.operand(junction, isAnd ? 1 : ssa.operandCount(junction) - 1);
  const writer = new StepWriter(ssa).before(branch).atEnd(next);
  const rest = writer.branch(second, ssa.target(branch, 0), ssa.target(branch, 1));
  ssa.remove(junction);
  ssa.setOperand(branch, 0, ssa.operand(junction, 0));
  ssa.setTarget(branch, isAnd ? 0 : 1, next);
  const probability = ssa.probabilityOf(branch);
  if (probability !== undefined) {
    ssa.setProbability(branch, isAnd ? (1 + probability) / 2 : probability / 2);
    ssa.setProbability(rest, isAnd ? (2 * probability) / (1 + probability) : probability / (2 - probability));
  }
  return rest;
}

import { NONE } from '@placement/contracts';
import { Op, type SsaFunction, type StepId, StepTrait, StepWriter } from '@placement/ir';
import { CANARY } from '@placement/ir/internal';
import type { Draft } from '../draft.js';

/** Has a function with `stackProtector` set a canary, and check it wherever it gives up its frame. */
export function protectStack(draft: Draft): void {
  const { ssa } = draft;
  if (!ssa.header.stackProtector) return;
  const terminators = Array.from(draft.flow.order, (block) => ssa.terminatorOf(block));
  const exits = terminators.filter((step) => ssa.opOf(step) === Op.Return || ssa.opOf(step) === Op.Resume);
  if (exits.length === 0) return;

  const writer = new StepWriter(ssa).before(ssa.firstStep(0));
  // No source line has it, so it belongs to the prologue.
  writer.position = -1;
  const canary = writer.reserve(8, 8);
  ssa.setNearCanary(writer.latest, CANARY);
  writer.intrinsic('canary_set', [canary]);

  const smashed = ssa.addBlock();
  for (const exit of exits) {
    const leaving = firstToLeave(ssa, exit);
    const { block } = writer.before(leaving);
    const intact = draft.addBlock(block);
    ssa.moveRest(leaving, intact);
    const [difference] = writer.atEnd(block).intrinsic('canary_check', [canary], ['i64']);
    writer.branch(writer.compare('ne', difference, ssa.integer('i64', 0)), smashed, intact, 0);
  }
  writer.atEnd(smashed).call([], ssa.symbol('__stack_chk_fail'), [], { parameters: [], results: [], variadic: false });
  writer.unreachable();
}

/** A tail call can't write to this frame, so the check before it is enough even if it does not become a jump. */
function firstToLeave(ssa: SsaFunction, exit: StepId): StepId {
  const call = ssa.previous(exit);
  return call !== NONE && ssa.hasTrait(call, StepTrait.Tail) ? call : exit;
}

/** What each call needs beside the target's instructions for it. */
import { Constraint, InstructionTrait, NONE } from '@placement/contracts';
import { type Clause, type Signature, type StepId, StepTrait } from '@placement/ir';
import type { Selection } from './selection.js';
import type { DraftBlock } from './write-problem.js';

export function requireConvention(selection: Selection, signature: Signature): void {
  const { target } = selection;
  if (signature.convention === undefined || target.calleeMachineFor?.(signature) !== undefined) return;
  throw selection.refusal(`${target.name} lacks the calling convention \`${signature.convention}\``);
}

/** Runs once the target has emitted the call. */
export function noteCall(selection: Selection, call: StepId): void {
  const { ssa, buffer } = selection;
  const signature = ssa.signatureOf(call);
  if (signature.convention !== undefined) buffer.foreignCalls.push({ index: buffer.latestCall, signature });
  if (ssa.hasTrait(call, StepTrait.ReturnsTwice)) buffer.returningTwice.push(buffer.latestCall);
  if (!ssa.hasTrait(call, StepTrait.Safepoint)) return;
  buffer.addTraits(InstructionTrait.Safepoint, buffer.latestCall);
  // The collector walks the chain of frame pointers.
  selection.frame.needsFramePointer = true;
}

/**
 * Makes the call that was just emitted the end of its block, and gives that block's chain. What follows the call goes
 * to its normal successor. The call also defines the landing pad's results, so that no edit on the way there loses them.
 */
export function endWithCall(selection: Selection, invoke: StepId, drafts: readonly DraftBlock[]): number {
  const { ssa, buffer, target } = selection;
  const call = buffer.latestCall;
  const chain = buffer.prependTo(NONE, call + 1);
  const [normal, unwind] = [drafts[ssa.normalOf(invoke)], drafts[ssa.unwindOf(invoke)]];
  normal.chain = buffer.prependTo(normal.chain);

  const pad = ssa.firstStep(ssa.unwindOf(invoke));
  target.exceptionRegisters?.forEach((register, index) => {
    if (!selection.isNeeded(ssa.resultAt(pad, index))) return;
    const value = selection.valueOf(ssa.resultAt(pad, index));
    const result = buffer.fixedDefOf(call, register);
    if (result === NONE) return buffer.addFixedDef(call, value, register);
    // On this edge the result's register holds the unwinder's word. It may be a reference, so this is no copy.
    buffer.begin('caught').def(value, Constraint.Tied, 1).use(result);
  });
  unwind.chain = buffer.prependTo(unwind.chain);

  const idOf = (type: string | undefined): number => selection.lowered.caughtTypes.indexOf(type) + 1;
  const numbered = (clause: Clause) => (clause.kind === 'catch' ? idOf(clause.type) : clause.types.map(idOf));
  const clauses = ssa.clausesOf(pad).map(numbered);
  selection.pads.push({ block: selection.block, pad: { clauses, cleanup: ssa.isCleanup(pad) } });
  return chain;
}

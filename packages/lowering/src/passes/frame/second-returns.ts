/**
 * When `setjmp` returns again, each local must be as it was at the call. Selection gives a value that is live across it
 * a slot of its own, but a loop may run its def again before the `longjmp`. So such a local waits in another, which only
 * the call's own code writes:
 *
 *     call returns_twice @setjmp(...)     ==>     %kept = opaque %x;  call returns_twice @setjmp(...);  %x = opaque %kept
 */
import { newIntegers, NONE } from '@placement/contracts';
import { type BlockId, isCall, isLocal, type LocalId, Op, type SsaFunction, type StepId } from '@placement/ir';
import { StepTrait, StepWriter } from '@placement/ir';
import { PinnedBindings } from '../../debug/pinned-bindings.js';
import type { Draft } from '../draft.js';
import type { ControlFlow } from '../flow/control-flow.js';
import { enterNormalEdge } from '../flow/own-edges.js';
import { findOccurrences } from '../ssa/occurrences.js';
import { PhiInputs } from '../ssa/phi-inputs.js';

/** It makes locals mutable, so it comes before SSA is constructed. */
export function keepAcrossSecondReturns(draft: Draft): void {
  if (!draft.contents.returnsTwice) return;
  const { ssa, flow } = draft;
  const calls = ssa.allSteps(flow.order).filter((step) => returnsTwice(ssa, step));
  const changing = assignedAfter(ssa, flow, calls);
  const pinned = new PinnedBindings(ssa);
  const writer = new StepWriter(ssa);
  for (const [block, live] of liveAtEnds(ssa, flow, calls, changing)) {
    for (const step of ssa.allSteps([block]).reverse()) {
      for (const result of ssa.resultsOf(step)) live.delete(result);
      if (returnsTwice(ssa, step)) for (const local of live) keep(writer, step, local);
      for (let index = 0; index < ssa.operandCount(step); index++) {
        const operand = ssa.operand(step, index);
        if (isLocal(operand) && changing.has(operand)) live.add(operand);
      }
    }
  }
  pinned.restore();
}

function returnsTwice(ssa: SsaFunction, step: StepId): boolean {
  return isCall(ssa.opOf(step)) && ssa.hasTrait(step, StepTrait.ReturnsTwice);
}

/** The locals that may be assigned after one of the calls. A `reserve` gives the same address each time. */
function assignedAfter(ssa: SsaFunction, flow: ControlFlow, calls: readonly StepId[]): Set<LocalId> {
  const assigned = new Set<LocalId>();
  // A set visits what is added while it is walked.
  const starts = new Set(calls);
  for (const start of starts) {
    for (let step = start; step !== NONE && (step === start || !starts.has(step)); step = ssa.next(step)) {
      if (ssa.opOf(step) !== Op.Reserve) for (const result of ssa.resultsOf(step)) assigned.add(result);
    }
    const block = ssa.blockOf(start);
    for (let way = 0; way < flow.successorCount(block); way++) starts.add(ssa.firstStep(flow.successor(block, way)));
  }
  return assigned;
}

/** By block of a call: which of the locals are live at its end. */
function liveAtEnds(
  ssa: SsaFunction,
  flow: ControlFlow,
  calls: readonly StepId[],
  locals: ReadonlySet<LocalId>,
): Map<BlockId, Set<LocalId>> {
  const live = new Map(calls.map((call) => [ssa.blockOf(call), new Set<LocalId>()]));
  const phiInputs = new PhiInputs(ssa, flow);
  for (const [block, set] of live) {
    phiInputs.replaceFrom(block, (input) => {
      if (isLocal(input) && locals.has(input)) set.add(input);
      return input;
    });
  }
  const { defs, uses } = findOccurrences(ssa, flow, (local) => locals.has(local));
  const stops = newIntegers(flow.blockCount).fill(NONE);
  for (const local of locals) {
    const pending = uses.toArray(local);
    for (const block of [...defs.toArray(local), ...pending]) stops[block] = local;
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      for (let way = 0; way < flow.predecessorCount(block); way++) {
        const source = flow.predecessor(block, way);
        live.get(source)?.add(local);
        if (stops[source] !== local) pending.push(source);
        stops[source] = local;
      }
    }
  }
  return live;
}

function keep(writer: StepWriter, call: StepId, local: LocalId): void {
  const { ssa } = writer;
  const kept = ssa.addLocal(ssa.typeOf(local));
  ssa.setMutable(local, true);
  writer.before(call).opaque(kept, local);
  (ssa.opOf(call) === Op.Invoke ? enterNormalEdge(writer, call) : writer.after(call)).opaque(local, kept);
}

/**
 * The second net. It checks an Allocation against the Problem as the client gave it, so it trusts no phase between
 * them. An edit may name a value after `leave-ssa`'s renaming, so only its class and size are taken from the name.
 */
import {
  type Allocation,
  InstructionTrait,
  type Location,
  type Machine,
  type Problem,
  slotLocation,
  ValueTrait,
} from '@placement/contracts';
import { checkConstraints } from './constraints.js';
import { ANY_REFERENCE, DemandQueue } from './demand-queue.js';
import { DemandTracer } from './demands.js';
import { Phase } from './events.js';
import { narrowestReference } from './rare-constraints.js';
import { Timeline } from './timeline.js';

/**
 * Throws an `AllocationError` of kind `rejected` unless each operand reads the right value from a place that meets its
 * constraint, and the stack maps and the clobbered set are true. Its arguments must be valid.
 */
export function verifyAllocation(machine: Machine, problem: Problem, allocation: Allocation): void {
  checkConstraints(machine, problem, allocation);
  const queue = new DemandQueue(problem.valueCount, problem.instructionCount);
  const timeline = new Timeline(machine, problem, allocation, queue);
  const tracer = new DemandTracer(machine, problem, allocation, timeline, queue);
  tracer.traceValues();
  const { provedEntries } = tracer;
  if (provedEntries.includes(0)) {
    demandReferences(problem, allocation, timeline, queue, provedEntries);
    tracer.traceValue(ANY_REFERENCE, narrowestReference(problem));
  }
  // Any contents will do for a use of such a value, but not for a collector, so the uses have proved no entry.
  if (provedEntries.length > 0 && hasUndefinedReference(problem)) {
    demandReferences(problem, allocation, timeline, queue, provedEntries.fill(0));
    tracer.traceDefinedReferences(narrowestReference(problem));
  }
}

function hasUndefinedReference(problem: Problem): boolean {
  for (let at = 0; at < problem.instructionCount; at++) {
    if (!problem.instructionIs(at, InstructionTrait.Undefined)) continue;
    for (let def = problem.firstOperand(at); def < problem.endOperand(at); def++) {
      if (problem.valueIs(problem.valueOf(def), ValueTrait.Reference)) return true;
    }
  }
  return false;
}

/** A mapped location that no later use depends on must still hold something that a collector can follow. */
function demandReferences(
  problem: Problem,
  allocation: Allocation,
  timeline: Timeline,
  queue: DemandQueue,
  provedEntries: Uint8Array,
): void {
  const { instructionMapStart, mapSlot, instructionRegisterMapStart } = allocation.columns;
  for (let at = problem.instructionCount - 1; at >= 0; at--) {
    const block = problem.flow.blockOf(at);
    if (!problem.instructionIs(at, InstructionTrait.Safepoint) || !problem.flow.isReachable(block)) continue;
    const requireReference = (entry: number, location: Location): void => {
      if (provedEntries[entry] === 1) return;
      queue.addRead(at, ANY_REFERENCE, block, timeline.timeOf(at, Phase.Body), location);
    };
    const firstRegister = mapSlot.length + (instructionRegisterMapStart?.[at] ?? 0);
    allocation
      .stackMapOf(at)
      .forEach((slot, index) => requireReference(instructionMapStart[at] + index, slotLocation(slot)));
    allocation.registerMapOf(at).forEach((register, index) => requireReference(firstRegister + index, register));
  }
}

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
  if (!tracer.provedEntries.includes(0)) return;
  demandReferences(problem, allocation, timeline, queue, tracer.provedEntries);
  tracer.traceValue(ANY_REFERENCE, narrowestReference(problem));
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

/** What a debugger is told must be as true as what an instruction reads, so each range is traced like a use. */
import { type Allocation, BindingKind, firstAbove, type InstructionId } from '@placement/contracts';
import { InstructionTrait, type Machine, NONE, NOWHERE, type Problem, type Step } from '@placement/contracts';
import { newIntegers, type ValueId, type VariableLocations } from '@placement/contracts';
import { DemandQueue } from './demand-queue.js';
import { DemandTracer } from './demands.js';
import { Phase } from './events.js';
import { describeLocation, reject } from './rejection.js';
import { Timeline } from './timeline.js';

/**
 * Throws an `AllocationError` of kind `rejected` unless each range's location holds the bound value as each step
 * starts, and throughout one that is a call. Its arguments must be valid, and the Allocation verified.
 */
export function verifyVariableLocations(
  machine: Machine,
  problem: Problem,
  allocation: Allocation,
  locations: VariableLocations,
): void {
  const { bindingKind, bindingTarget } = problem.columns;
  const checker = new RangeChecker(machine, problem, allocation, locations);
  locations.columns.rangeBinding.forEach((binding, range) => {
    const value = bindingKind[binding] === BindingKind.Value ? bindingTarget[binding] : NONE;
    checker.checkShape(range, value);
    if (value !== NONE) checker.demandContents(range, value);
  });
  new DemandTracer(
    machine,
    problem,
    allocation,
    checker.timeline,
    checker.queue,
    'a debugger there reads',
  ).traceValues();
}

class RangeChecker {
  readonly queue: DemandQueue;
  readonly timeline: Timeline;
  /** By instruction. */
  private readonly firstSteps: Int32Array;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly allocation: Allocation,
    private readonly locations: VariableLocations,
  ) {
    this.timeline = new Timeline(machine, problem, allocation);
    this.queue = new DemandQueue(problem.valueCount, locations.columns.rangeBinding.length);
    this.firstSteps = newIntegers(problem.instructionCount).map((_, at) => allocation.firstStepOf(at));
  }

  checkShape(range: number, value: ValueId): void {
    const { problem, locations } = this;
    const first = this.instructionOf(locations.from(range));
    const block = problem.flow.blockOf(first);
    if (
      problem.flow.blockOf(this.instructionOf(locations.to(range) - 1)) !== block ||
      !problem.flow.isReachable(block)
    ) {
      reject(problem, first, "a variable's range must lie within one block that can be reached");
    }
    if (problem.columns.bindingKind[locations.bindingOf(range)] === BindingKind.Nothing) {
      reject(problem, first, 'a variable that is bound to nothing has a range');
    }
    const location = locations.locationOf(range);
    if ((value === NONE) === (location === NOWHERE)) return;
    const bound = value === NONE ? 'no value' : problem.describeValue(value);
    reject(problem, first, `a variable that is bound to ${bound} has ${describeLocation(this.machine, location)}`);
  }

  demandContents(range: number, value: ValueId): void {
    const { problem, timeline, locations } = this;
    const location = locations.locationOf(range);
    const first = locations.from(range);
    const last = locations.to(range) - 1;
    const start = timeline.timeOfStep(this.instructionOf(first), first);
    const end = this.lastMomentOf(last);
    if (timeline.events.latest(timeline.subjects.ofValue(value), start, end) !== NONE) {
      const reason = `a variable's range goes on after ${problem.describeValue(value)} is overwritten`;
      reject(problem, this.instructionOf(last), reason);
    }
    // A demand is traced back through the whole range, so one is enough unless the location is written within it.
    const isWritten = timeline.events.latest(timeline.subjects.ofLocation(location), start, end) !== NONE;
    for (let step = isWritten ? first : last; step <= last; step++) {
      const reader = this.instructionOf(step);
      this.queue.addRead(reader, value, problem.flow.blockOf(reader), this.lastMomentOf(step), location);
    }
  }

  /** Up to when a range that has this step must hold. */
  private lastMomentOf(step: Step): number {
    const at = this.instructionOf(step);
    const isCall = step === this.allocation.stepOf(at) && this.problem.instructionIs(at, InstructionTrait.Call);
    return isCall ? this.timeline.timeOf(at, Phase.Write) : this.timeline.timeOfStep(at, step);
  }

  /** The one that the step is, or stands beside. */
  private instructionOf(step: Step): InstructionId {
    return firstAbove(this.firstSteps, 0, this.firstSteps.length, step) - 1;
  }
}

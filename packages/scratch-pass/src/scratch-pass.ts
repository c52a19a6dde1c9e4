import {
  type HinterInput,
  isRegister,
  NONE,
  type Place,
  type Placement,
  type RegisterClass,
} from '@placement/contracts';
import { Registers, type ValueId, ValueTrait, newIntegers } from '@placement/contracts';
import { RegisterMatrix } from '@placement/interference';
import { stagingDemand } from '@placement/rewrite';

/** How many times over the pass may look at each point of a function. Past that, the remaining values stay put. */
const VISITS_PER_POINT = 16;
const SPARE_VISITS = 4096;

/**
 * Gives the scratch-shared registers to values that the allocator left without one, heaviest first.
 *
 * The rewriter stages stack operands in those registers, so whether one is free is a matter of capacity. A value is
 * granted one that is free over its whole range, and only if `granted + demand <= pool size` then holds at each of its
 * points. The value's own operands no longer need staging, so each grant lowers the demand.
 */
export function grantScratchRegisters(input: HinterInput, placement: Placement): Placement {
  let granted = placement;
  // One for all classes, since their scratch registers may overlap.
  let matrix: RegisterMatrix | undefined;
  for (const registerClass of input.machine.classes) {
    const waiting = waitingValues(input, granted, registerClass);
    if (waiting.length === 0) continue;
    if (granted === placement) granted = placement.copy();
    matrix ??= new RegisterMatrix(input.problem, input.liveness, input.machine);
    const pool = new ScratchPool(input, granted, registerClass, matrix);
    for (const value of waiting) pool.offer(value);
  }
  return granted;
}

function waitingValues(input: HinterInput, placement: Placement, registerClass: RegisterClass): ValueId[] {
  const { id, scratchShared, spillable } = registerClass;
  const { problem, masks, weights } = input;
  const waiting: ValueId[] = [];
  // The allocator may give out all the registers of a class that can't be spilled.
  if (Registers.isEmpty(scratchShared) || !spillable) return waiting;
  for (let value = 0; value < problem.valueCount; value++) {
    if (problem.classOf(value) !== id || isRegister(placement.homeOf(value)) || placement.isSplit(value)) continue;
    if (Registers.isEmpty(Registers.intersect(masks.of(value), scratchShared))) continue;
    const gainsNothing = problem.valueIs(value, ValueTrait.Rematerialisable) && Registers.isEmpty(masks.poolOf(value));
    if (!gainsNothing) waiting.push(value);
  }
  return waiting.sort((a, b) => weights.of(b) - weights.of(a));
}

class ScratchPool {
  private readonly grantedAt: Int32Array;
  private readonly size: number;
  private visitsLeft: number;

  constructor(
    private readonly input: HinterInput,
    private readonly placement: Placement,
    private readonly registerClass: RegisterClass,
    private readonly matrix: RegisterMatrix,
  ) {
    this.grantedAt = newIntegers(input.problem.instructionCount * 2);
    this.size = Registers.count(registerClass.scratchShared);
    this.visitsLeft = this.grantedAt.length * VISITS_PER_POINT + SPARE_VISITS;
  }

  offer(value: ValueId): void {
    const { machine, masks, liveness } = this.input;
    const { segmentPlace } = this.placement.columns;
    const allowed = Registers.intersect(masks.of(value), this.registerClass.scratchShared);
    const register = machine.firstOf(this.registerClass.id, this.matrix.freeAmong(allowed, value));
    if (register === NONE) return;
    const segment = this.placement.firstSegment(value);
    const before = segmentPlace[segment];
    segmentPlace[segment] = register;
    if (!this.hasCapacity(value)) {
      segmentPlace[segment] = before;
      return;
    }
    this.matrix.assign(register, value);
    for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
      for (let point = liveness.from(range); point < liveness.to(range); point++) this.grantedAt[point]++;
    }
  }

  private hasCapacity(value: ValueId): boolean {
    const { problem, liveness } = this.input;
    const placeOf = (other: ValueId): Place => this.placement.homeOf(other);
    for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
      for (let point = liveness.from(range); point < liveness.to(range); point++) {
        if (this.visitsLeft-- <= 0) return false;
        const demand = stagingDemand(problem, point, this.registerClass.id, placeOf);
        if (this.grantedAt[point] + 1 + demand > this.size) return false;
      }
    }
    return true;
  }
}

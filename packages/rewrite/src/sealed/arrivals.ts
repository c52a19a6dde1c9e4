import { AllocationError, type ClassId, type EdgeId, type InstructionId } from '@placement/contracts';
import { isRegister, isSlot, type Location, NONE, NOWHERE, Registers, type RegisterSet } from '@placement/contracts';
import { type ValueId, ValueTrait } from '@placement/contracts';
import { clearOf } from '../blocking.js';
import type { Rewriting } from '../rewriting.js';
import { unspillable } from '../unspillable.js';
import { type Arrival, defOn, type Departure, type Landing, sourceOn } from './landing.js';
import { outlasting } from './outlasting.js';

/** A sealed edge, with what is known of its terminator. */
export interface Way {
  readonly edge: EdgeId;
  readonly terminator: InstructionId;
  readonly departure: Departure;
}

/** Chooses the location in which each edge leaves each of one landing's arrivals, and plans the moves that put it there. */
export class ArrivalChooser {
  private readonly start: InstructionId;
  /** The arrivals so far that another could collide with. */
  private readonly placed: Arrival[] = [];

  constructor(
    private readonly rewriting: Rewriting,
    private readonly landing: Landing,
    private readonly ways: readonly Way[],
  ) {
    this.start = rewriting.input.problem.firstInstruction(landing.block);
  }

  /** Those with the least choice come first: results, and then the values that can arrive in their own places. */
  chooseAll(): void {
    const arrivals = [...this.landing.arrivals.values()];
    const homeless = arrivals.filter((arrival) => !this.tryResult(arrival)).filter((arrival) => !this.tryHome(arrival));
    for (const arrival of homeless) this.settle(arrival, this.elsewhere(arrival));
  }

  /** A terminator's result stays where it is made, and the other edges must follow suit. */
  private tryResult(arrival: Arrival): boolean {
    const { problem } = this.rewriting.input;
    const maker = this.ways.find(({ edge }) => defOn(problem, edge, arrival) !== NONE);
    if (maker === undefined) return false;
    const location = this.resultOn(maker, arrival);
    const failed = this.collides(arrival, location)
      ? maker
      : this.ways.find((way) => !this.can(way, arrival, location));
    if (failed !== undefined) {
      const subject = `${problem.describeValue(arrival.value)} comes to ${problem.describeBlock(this.landing.block)}`;
      const reason = `${subject} on an edge that cannot be split, and no one place was found that suits each edge there; give this edge a block of its own`;
      throw new AllocationError('unsplittable', problem, failed.terminator, reason);
    }
    this.settle(arrival, location);
    arrival.isNew = true;
    if (isSlot(location)) this.placed.push(arrival);
    return true;
  }

  private tryHome(arrival: Arrival): boolean {
    const home = this.homeOf(arrival.value);
    // A parameter's slot may hold something else until the edge is taken.
    const isOpen = (way: Way): boolean =>
      isSlot(home) && arrival.index !== NONE ? this.isThere(way, arrival, home) : this.can(way, arrival, home);
    if (this.collides(arrival, home) || !this.ways.every(isOpen)) return false;
    this.settle(arrival, home);
    return true;
  }

  private elsewhere(arrival: Arrival): Location {
    const { input, whereabouts, spares, slots } = this.rewriting;
    const { value } = arrival;
    const classId = input.problem.classOf(value);
    if (input.problem.valueIs(value, ValueTrait.Rematerialisable)) return NOWHERE;
    let free = this.freeAtStart(classId);
    const [first] = this.ways;
    const present = whereabouts.homeAt(sourceOn(input.problem, first.edge, arrival), first.terminator);
    const mayStay = isRegister(present) && Registers.has(free, present);
    if (mayStay && this.ways.every((way) => this.can(way, arrival, present))) return present;
    for (const way of this.ways) free = Registers.intersect(free, this.openOn(way, value));
    if (!Registers.isEmpty(free)) return spares.choose(classId, free);
    if (!input.machine.classes[classId].spillable) {
      const plight = `${input.problem.describeValue(value)} must move for an edge that cannot be split`;
      throw unspillable(input, first.terminator, classId, plight);
    }
    const own = whereabouts.slotOf(value);
    return arrival.index === NONE && isSlot(own) ? own : slots.takeTemporary(classId);
  }

  private settle(arrival: Arrival, location: Location): void {
    const { problem } = this.rewriting.input;
    arrival.location = location;
    if (location === NOWHERE) return;
    if (isRegister(location)) this.placed.push(arrival);
    for (const way of this.ways) {
      if (this.isThere(way, arrival, location)) continue;
      const value = sourceOn(problem, way.edge, arrival);
      way.departure.handOvers.push({ value, to: location });
      if (isRegister(location)) way.departure.carried.set(location, value);
    }
  }

  /** Whether the edge can leave the arrival in this location. */
  private can(way: Way, arrival: Arrival, location: Location): boolean {
    if (location === NOWHERE || this.isThere(way, arrival, location)) return true;
    if (defOn(this.rewriting.input.problem, way.edge, arrival) !== NONE) return false;
    return isSlot(location) || Registers.has(this.openOn(way, arrival.value), location);
  }

  private isThere(way: Way, arrival: Arrival, location: Location): boolean {
    const { input, whereabouts } = this.rewriting;
    const { terminator, departure } = way;
    if (defOn(input.problem, way.edge, arrival) !== NONE) return this.resultOn(way, arrival) === location;
    const source = sourceOn(input.problem, way.edge, arrival);
    if (whereabouts.homeAt(source, terminator) !== location) return departure.carried.get(location) === source;
    return !isRegister(location) || !departure.borrowed.some((taken) => input.machine.overlaps(taken, location));
  }

  private resultOn({ edge, terminator, departure }: Way, arrival: Arrival): Location {
    const { problem } = this.rewriting.input;
    const def = defOn(problem, edge, arrival);
    return departure.defSlots.get(def) ?? departure.chosen.get(problem.governorOf(terminator, def)) ?? NOWHERE;
  }

  private openOn({ terminator, departure }: Way, value: ValueId): RegisterSet {
    return outlasting(this.rewriting, terminator, value, [...departure.chosen.values(), ...departure.carried.keys()]);
  }

  private freeAtStart(classId: ClassId): RegisterSet {
    const { input, occupancy } = this.rewriting;
    const { machine } = input;
    let free = Registers.subtract(machine.classes[classId].allocatable, occupancy.before(this.start, classId));
    for (const { location } of this.placed) if (isRegister(location)) free = clearOf(machine, free, classId, location);
    return free;
  }

  /** Two arrivals share a location only if that is the place of both, or if each edge gives both the same value. */
  private collides(arrival: Arrival, location: Location): boolean {
    const { machine, problem } = this.rewriting.input;
    const { flow } = problem;
    const { block } = this.landing;
    return this.placed.some((other) => {
      if (other.location !== location) {
        return isRegister(location) && isRegister(other.location) && machine.overlaps(location, other.location);
      }
      if (this.homeOf(arrival.value) === location && this.homeOf(other.value) === location) return false;
      const incoming = flow.incomingEdges.subarray(flow.incomingStart[block], flow.incomingStart[block + 1]);
      return incoming.some((edge) => sourceOn(problem, edge, arrival) !== sourceOn(problem, edge, other));
    });
  }

  private homeOf(value: ValueId): Location {
    return this.rewriting.whereabouts.homeAt(value, this.start);
  }
}

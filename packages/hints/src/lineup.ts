import { Constraint, type GroupId, HintKind, type Hints, type Machine, newIntegers, NONE } from '@placement/contracts';
import { type OperandId, type Part, type Problem, type RegisterId, Registers } from '@placement/contracts';
import type { RegisterSet } from '@placement/contracts';
import { Geometry } from '@placement/interference';

/** What an allocator has decided so far for the value at an operand. */
export interface Seating {
  /** The register that it has, or has been promised, or `NONE`. */
  registerAt(operand: OperandId): RegisterId;
  /** The registers that it could still take. None, if it is to stay outside them. */
  roomAt(operand: OperandId): RegisterSet;
}

/** How many groups one choice may look at. */
const LOOK_AHEAD = 4;

/**
 * Finds the registers that let a group's members stand side by side, so that the rewriter need move none.
 *
 * For `{%a, %b}:pair = load; store {%b, %c}:pair`, with pairs that may start anywhere, `%a` suits a register if the next
 * is free for `%b`, and the one after that for `%c`. Once a member has a register, the others follow it.
 */
export class Lineup {
  private readonly geometry: Geometry;
  /** By operand. */
  private readonly parts: (Part | undefined)[];
  /** By group. */
  private readonly visitedIn: Int32Array;
  private round = 0;
  private lookAhead = 0;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly hints: Hints,
    private readonly seating: Seating,
  ) {
    this.geometry = Geometry.of(machine);
    this.parts = new Array<Part | undefined>(problem.groupCount === 0 ? 0 : problem.operandCount).fill(undefined);
    this.visitedIn = newIntegers(problem.groupCount);
  }

  /** Those of these registers that suit the operand of a `Beside` hint best, or all if none does. */
  suiting(operand: OperandId, viable: RegisterSet): RegisterSet {
    this.round++;
    this.lookAhead = LOOK_AHEAD;
    return this.narrowed(operand, viable);
  }

  /** The register of the group's class in which most members are in their places, or `NONE`. */
  leadingWhole(group: GroupId): RegisterId {
    const { problem, seating } = this;
    const end = problem.endMember(group);
    let leading = NONE;
    let mostVotes = 0;
    for (let member = problem.firstMember(group); member + mostVotes < end; member++) {
      const register = seating.registerAt(member);
      const whole = register === NONE ? NONE : (this.partAt(member).wholesAround(register)[0] ?? NONE);
      if (whole === NONE || whole === leading) continue;
      let votes = 1;
      for (let later = member + 1; later < end; later++) {
        if (seating.registerAt(later) === this.partAt(later).of(whole)) votes++;
      }
      if (votes > mostVotes) [leading, mostVotes] = [whole, votes];
    }
    return leading;
  }

  /** Whether each member has, or has been promised, its place in one register. */
  isInLine(group: GroupId): boolean {
    const whole = this.leadingWhole(group);
    for (let member = this.problem.firstMember(group); member < this.problem.endMember(group); member++) {
      if (whole === NONE || this.seating.registerAt(member) !== this.partAt(member).of(whole)) return false;
    }
    return true;
  }

  /** The part of its group's register that a member must be in. */
  partAt(member: OperandId): Part {
    return (this.parts[member] ??= this.problem.memberPartOf(this.machine, member));
  }

  private narrowed(operand: OperandId, viable: RegisterSet): RegisterSet {
    const { machine, problem, geometry } = this;
    const group = problem.groupOf(operand);
    if (group === NONE) {
      const governor = problem.governorOf(problem.flow.instructionOf(operand), operand);
      if (problem.groupOf(governor) !== NONE) return this.narrowed(governor, viable);
      return within(viable, problem.registersFor(machine, governor));
    }
    if (this.visitedIn[group] === this.round || this.lookAhead-- <= 0) return viable;
    this.visitedIn[group] = this.round;
    const part = this.partAt(operand);
    const leading = this.leadingWhole(group);
    const led = leading === NONE ? NONE : part.of(leading);
    if (led !== NONE && Registers.has(viable, led)) return Registers.only(led);
    let wholes = geometry.wholesAround(part, this.admitted(operand, viable));
    const end = problem.endMember(group);
    for (let other = problem.firstMember(group); other < end && !Registers.isEmpty(wholes); other++) {
      if (problem.valueOf(other) !== problem.valueOf(operand)) wholes = this.withRoomFor(other, wholes);
    }
    return Registers.isEmpty(wholes) ? viable : geometry.partsOf(part, wholes);
  }

  /** A member that fits none of them will be moved in any case, and has no say. */
  private withRoomFor(member: OperandId, wholes: RegisterSet): RegisterSet {
    const { problem, hints, geometry } = this;
    const part = this.partAt(member);
    const value = problem.valueOf(member);
    let room = this.admitted(member, this.seating.roomAt(member));
    for (let hint = hints.firstHint(value), end = hints.endHint(value); hint < end && this.lookAhead > 0; hint++) {
      if (hints.kindOf(hint) !== HintKind.Beside || hints.targetOf(hint) === member) continue;
      room = Registers.intersect(room, geometry.partsOf(part, wholes));
      if (Registers.isEmpty(room)) break;
      room = this.narrowed(hints.targetOf(hint), room);
    }
    const roomy = geometry.wholesAmong(wholes, part, room);
    return Registers.isEmpty(roomy) ? wholes : roomy;
  }

  private admitted(member: OperandId, registers: RegisterSet): RegisterSet {
    const { machine, problem } = this;
    const isHeld = problem.constraintOf(member) === Constraint.Subset;
    return isHeld ? Registers.intersect(registers, problem.registersFor(machine, member)) : registers;
  }
}

/** Only the wanted registers, unless that would leave none. */
function within(registers: RegisterSet, wanted: RegisterSet): RegisterSet {
  const both = Registers.intersect(registers, wanted);
  return Registers.isEmpty(both) ? registers : both;
}

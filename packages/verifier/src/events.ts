/** How a Timeline numbers its times, and what its events concern and are caused by. */
import { type Allocation, type Location, type Machine, type Problem, slotLocation } from '@placement/contracts';
import type { ValueId } from '@placement/contracts';

/** The moments within an instruction. A read sees all that happens strictly before it. */
export enum Phase {
  EarlyWrite = 0,
  /** Uses are read; then clobbers strike, a callee runs and a collector moves things. */
  Body = 1,
  Write = 2,
  LateRead = 3,
}
/** One more, before an instruction's edits, is when a block's parameters arrive. Each edit takes one too. */
export const MOMENTS = 5;

export enum EventKind {
  /** Its detail is the operand. */
  Def,
  /** A value's def in a copy: the operand. */
  Copy,
  /** A value's def in an `undefined`, which any contents meet: the operand. */
  Undefined,
  /** The edit. */
  Edit,
  /** The instruction. */
  Clobber,
  /** The index among the stack maps' entries: all the slots, and then the registers. */
  Mapped,
  /** The index among the block's parameters. */
  Parameter,
  /** The register that is written, which overlaps the subject. */
  Overlap,
}

/** The kind takes the low three bits. */
export function causeOf(kind: EventKind, detail: number): number {
  return (detail << 3) | kind;
}

export function kindOf(cause: number): EventKind {
  return cause & 0b111;
}

export function detailOf(cause: number): number {
  return cause >> 3;
}

/** The subject whose events are the calls. */
export const CALLS = 0;
export const SAFEPOINTS = 1;

/** Numbers the other subjects: the slots backwards, the registers, and the values. */
export class Subjects {
  readonly count: number;
  private readonly firstRegister: number;
  private readonly firstValue: number;

  constructor(machine: Machine, problem: Problem, allocation: Allocation) {
    this.firstRegister = SAFEPOINTS + 1 - slotLocation(allocation.slotCount - 1);
    this.firstValue = this.firstRegister + machine.registers.length;
    this.count = this.firstValue + problem.valueCount;
  }

  ofLocation(location: Location): number {
    return this.firstRegister + location;
  }

  ofValue(value: ValueId): number {
    return this.firstValue + value;
  }
}

/** A stretch's summary has the mark of each subject, other than a value, that has an event in it. */
export enum Mark {
  Call = 1,
  Safepoint = 2,
}

/** Locations share the bits above those, so a summary can only show that one is not written. */
export function markOf(location: Location): number {
  return 4 << ((location & 0xffff) % 29);
}

/** A stretch has one summary for registers and one for slots, so that the busy registers hide no slot. */
export function sideOf(location: Location): 0 | 1 {
  return location < 0 ? 1 : 0;
}

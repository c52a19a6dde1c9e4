import { type ClassId, type InstructionId, isRegister, type Location, NONE, NOWHERE } from '@placement/contracts';
import { type RegisterId, Registers, type RegisterSet } from '@placement/contracts';
import type { ValueId } from '@placement/contracts';
import { clearOf, Footprint } from './blocking.js';
import type { EditList } from './edit-list.js';
import type { FrameSlots } from './frame-slots.js';
import type { RewriteInput } from './input.js';
import { MoveGraph } from './move-graph.js';
import type { Occupancy } from './occupancy.js';
import type { SpareRegisters } from './spare-registers.js';
import { unspillable } from './unspillable.js';

/** Which registers, beside the moves' own, must keep their contents. */
export enum Keep {
  LiveBefore,
  LiveAcross,
}

/**
 * Turns moves that happen at once into edits in a row. A move is ready when nothing still has to read what overlaps its
 * destination. Once none is ready the rest wait on cycles, and sources are parked until those open: one for each cycle,
 * but overlap can knot several together. A move with a register at neither end goes through a free one, or else through
 * one whose values are saved and restored around it.
 */
export class ParallelMove {
  private readonly graph: MoveGraph;
  private readonly mentioned: Footprint;
  /** The registers of the moves that go nowhere. */
  private readonly stays: RegisterId[] = [];
  private stayCount = 0;
  /** The moves whose sources are parked now. */
  private readonly parked: number[] = [];
  private keep = Keep.LiveBefore;
  private instruction: InstructionId = 0;

  constructor(
    private readonly input: RewriteInput,
    private readonly occupancy: Occupancy,
    private readonly spares: SpareRegisters,
    private readonly slots: FrameSlots,
  ) {
    this.graph = new MoveGraph(input.machine);
    this.mentioned = new Footprint(input.machine);
  }

  /** A move to where the value is already makes no edit, but keeps its register from being used as a carrier. */
  add(value: ValueId, from: Location, to: Location): void {
    if (isRegister(from)) this.mentioned.add(from);
    if (from === to || to === NOWHERE) {
      if (isRegister(to)) this.stays[this.stayCount++] = to;
      return;
    }
    if (isRegister(to)) this.mentioned.add(to);
    this.graph.add(value, from, to);
  }

  /** A set of a class, less what overlaps the destination of a move that has been added. */
  unwritten(set: RegisterSet, classId: ClassId): RegisterSet {
    const { graph } = this;
    for (let stay = 0; stay < this.stayCount; stay++) set = this.without(set, classId, this.stays[stay]);
    for (let move = 0; move < graph.count; move++) set = this.without(set, classId, graph.destinations[move]);
    return set;
  }

  emit(edits: EditList, keep: Keep, instruction: InstructionId): void {
    this.keep = keep;
    this.instruction = instruction;
    if (this.graph.count > 0) this.emitAll(edits);
    this.stayCount = 0;
    this.mentioned.clear();
  }

  private emitAll(edits: EditList): void {
    const { graph } = this;
    graph.start();
    this.emitReady(edits);
    for (let move = 0; move < graph.count; move++) if (graph.holdsUpAnother(move)) this.park(edits, move);
    graph.count = 0;
  }

  private emitReady(edits: EditList): void {
    const { graph, parked } = this;
    for (let move = graph.takeReady(); move !== NONE; move = graph.takeReady()) {
      this.transfer(edits, graph.values[move], graph.sources[move], graph.destinations[move]);
      graph.finish(move);
      if (parked.length > 0 && parked.includes(move)) this.unpark(move);
    }
  }

  private park(edits: EditList, move: number): void {
    const { graph, input } = this;
    const value = graph.values[move];
    const classId = input.problem.classOf(value);
    const register = input.machine.classes[classId].spillable ? this.freeRegister(classId) : this.vacantRegister(value);
    const parking = register === NONE ? this.slots.takeTemporary(classId) : register;
    this.transfer(edits, value, graph.sources[move], parking);
    graph.changeSource(move, parking);
    this.parked.push(move);
    this.emitReady(edits);
  }

  private unpark(move: number): void {
    const { graph, parked } = this;
    const parking = graph.sources[move];
    parked.splice(parked.indexOf(move), 1);
    if (!isRegister(parking)) this.slots.returnTemporary(this.input.problem.classOf(graph.values[move]), parking);
  }

  private transfer(edits: EditList, value: ValueId, from: Location, to: Location): void {
    if (isRegister(from) || isRegister(to)) return this.edit(edits, value, from, to);
    const carrier = this.freeRegister(this.input.problem.classOf(value));
    if (carrier === NONE) return this.transferByBorrowing(edits, value, from, to);
    this.edit(edits, value, from, carrier);
    this.edit(edits, value, carrier, to);
  }

  private transferByBorrowing(edits: EditList, value: ValueId, from: Location, to: Location): void {
    const { slots } = this;
    const { machine, problem } = this.input;
    const classId = problem.classOf(value);
    const carrier = this.spares.choose(classId, machine.classes[classId].allocatable);
    const saved = machine.registers[carrier].aliases.filter((alias) => this.holdsValue(alias));
    const classes = saved.map((register) => machine.registers[register].classId);
    const refuges = classes.map((savedClass) => slots.takeTemporary(savedClass));
    saved.forEach((register, index) => this.edit(edits, slots.widestValue(classes[index]), register, refuges[index]));
    this.edit(edits, value, from, carrier);
    this.edit(edits, value, carrier, to);
    saved.forEach((register, index) => {
      this.edit(edits, slots.widestValue(classes[index]), refuges[index], register);
      slots.returnTemporary(classes[index], refuges[index]);
    });
  }

  /** Whether, among the moves, the register itself holds something that is still wanted. */
  private holdsValue(register: RegisterId): boolean {
    const { graph, occupancy, instruction } = this;
    const stay = this.stays.indexOf(register);
    if (graph.isRead(register) || graph.isFilled(register) || (stay !== NONE && stay < this.stayCount)) return true;
    if (graph.displaces(register)) return false;
    return this.keep === Keep.LiveBefore
      ? occupancy.holdsBefore(instruction, register)
      : occupancy.holdsAcross(instruction, register);
  }

  private edit(edits: EditList, value: ValueId, from: Location, to: Location): void {
    edits.add(value, from, to);
    if (isRegister(to)) this.spares.noteWritten(to);
  }

  private freeRegister(classId: ClassId): RegisterId {
    const { graph, parked } = this;
    let free = Registers.subtract(this.withoutLiveValues(classId), this.mentioned.in(classId));
    for (let index = 0; index < parked.length; index++)
      free = this.without(free, classId, graph.sources[parked[index]]);
    return this.spares.choose(classId, free);
  }

  /** For a value that can't be spilled it pays to look harder, at the registers that earlier moves have left too. */
  private vacantRegister(value: ValueId): RegisterId {
    const { graph, input } = this;
    const classId = input.problem.classOf(value);
    let free = this.unwritten(this.withoutLiveValues(classId), classId);
    for (let move = 0; move < graph.count; move++) {
      if (graph.isPending(move)) free = this.without(free, classId, graph.sources[move]);
    }
    if (!Registers.isEmpty(free)) return this.spares.choose(classId, free);
    throw unspillable(input, this.instruction, classId, `${input.problem.describeValue(value)} is in a cycle of moves`);
  }

  private withoutLiveValues(classId: ClassId): RegisterSet {
    const { occupancy, instruction } = this;
    const live =
      this.keep === Keep.LiveBefore ? occupancy.before(instruction, classId) : occupancy.across(instruction, classId);
    return Registers.subtract(this.input.machine.classes[classId].allocatable, live);
  }

  private without(set: RegisterSet, classId: ClassId, location: Location): RegisterSet {
    return isRegister(location) ? clearOf(this.input.machine, set, classId, location) : set;
  }
}

import { type ClassId, type EdgeId, type InstructionId, InstructionTrait, isRegister } from '@placement/contracts';
import { isSlot, type Location, NONE, NOWHERE, type RegisterId, Registers, STACK } from '@placement/contracts';
import { ValueTrait } from '@placement/contracts';
import { clearOf, unclobbered } from './blocking.js';
import type { EditList } from './edit-list.js';
import { MEMORY, type Need } from './need.js';
import type { Needs } from './needs.js';
import { Keep } from './parallel-move.js';
import type { Rewriting } from './rewriting.js';
import type { Departure } from './sealed/landing.js';
import { unspillable } from './unspillable.js';

/** A temporary place that one instruction holds: for an operand, or for what a borrowed register had in it. */
interface Loan {
  readonly classId: ClassId;
  /** A slot, unless the class can't be spilled. */
  readonly refuge: Location;
  readonly register: Location;
}

/**
 * Brings an instruction's inputs to where its constraints want them, and takes its results home. For each instruction
 * the calls are `stageInputs`, `noteResults`, `moveHome` for each way on, and `repayLoans`.
 */
export class Stager {
  private readonly needs: Needs;
  private readonly loans: Loan[] = [];

  constructor(private readonly rewriting: Rewriting) {
    this.needs = rewriting.chooser.needs;
  }

  stageInputs(instruction: InstructionId, departure: Departure | undefined, edits: EditList): void {
    const { input, moves, whereabouts, operandLocation, instructionSwapped } = this.rewriting;
    const { needs } = this;
    if (departure !== undefined) this.follow(departure, instruction);
    instructionSwapped[instruction] = Number(departure?.isSwapped ?? this.rewriting.chooser.choose(instruction));
    for (let index = 0; index < needs.count; index++) {
      const need = needs.list[index];
      if (need.chosen === MEMORY) need.chosen = departure?.defSlots.get(need.def) ?? this.memoryFor(need, instruction);
      else this.borrowIfOccupied(need, instruction);
      if (need.def !== NONE) operandLocation[need.def] = need.chosen;
      if (need.use === NONE) continue;
      operandLocation[need.use] = need.chosen;
      const isInOwnSlot = isSlot(need.chosen) && need.chosen === whereabouts.slotOf(need.used);
      if (isInOwnSlot) this.rewriting.relocate(need.used, input.placement.placeAt(need.used, instruction), STACK);
      else moves.add(need.used, need.source, need.chosen);
    }
    moves.emit(edits, Keep.LiveAcross, instruction);
    for (let index = 0; index < needs.count; index++) this.noteInput(needs.list[index]);
  }

  /** Where the value whose place is this register lies while the instruction runs. */
  refugeOf(register: RegisterId): Location {
    return this.loans.find((loan) => loan.register === register)?.refuge ?? register;
  }

  noteResults(): void {
    const { spares, whereabouts } = this.rewriting;
    const { needs } = this;
    for (let index = 0; index < needs.count; index++) {
      const need = needs.list[index];
      if (need.def === NONE) continue;
      whereabouts.noteDef(need.defined);
      if (need.isInRegister) spares.noteWritten(need.chosen);
      if (need.isInRegister && isSlot(need.home)) whereabouts.noteStaged(need.defined, need.chosen);
    }
  }

  /** The edge is `NONE` unless the instruction is a terminator. */
  moveHome(instruction: InstructionId, edge: EdgeId, edits: EditList): void {
    const { moves, slots } = this.rewriting;
    const { needs, loans } = this;
    for (let index = 0; index < needs.count; index++) {
      const need = needs.list[index];
      if (need.def === NONE || (need.edge !== NONE && need.edge !== edge) || this.isSpent(need, instruction)) continue;
      this.rewriting.deliver(need.defined, need.home, need.defined, need.chosen);
    }
    for (let index = 0; index < loans.length; index++) {
      const { classId, refuge, register } = loans[index];
      if (isRegister(register)) moves.add(slots.widestValue(classId), refuge, register);
    }
    moves.emit(edits, Keep.LiveAcross, instruction);
  }

  repayLoans(): void {
    const { loans } = this;
    for (let loan = loans.pop(); loan !== undefined; loan = loans.pop()) {
      if (isSlot(loan.refuge)) this.rewriting.slots.returnTemporary(loan.classId, loan.refuge);
    }
  }

  /** A terminator with sealed edges has had its locations chosen already. */
  private follow(departure: Departure, terminator: InstructionId): void {
    const { needs, rewriting } = this;
    needs.gather(terminator, departure.isSwapped);
    for (const need of needs.list.slice(0, needs.count)) need.chosen = departure.chosen.get(need.governor) ?? MEMORY;
    for (const { value, to } of departure.handOvers) {
      const place = rewriting.input.placement.placeAt(value, terminator);
      if (to === rewriting.whereabouts.slotOf(value)) rewriting.relocate(value, place, STACK);
      else rewriting.moves.add(value, rewriting.whereabouts.sourceOf(value, place), to);
    }
  }

  /** A temporary among clobbers mostly has no home in a register, and only a debugger could want it stored. */
  private isSpent({ def, defined }: Need, instruction: InstructionId): boolean {
    const { problem, given = problem } = this.rewriting.input;
    if (problem.clobberCount(instruction) === 0 || problem.valueIs(defined, ValueTrait.MemoryBound)) return false;
    return given.isTemporary(def) && problem.columns.bindingKind.length === 0;
  }

  private memoryFor(need: Need, instruction: InstructionId): Location {
    const { input, whereabouts } = this.rewriting;
    const value = need.def === NONE ? need.used : need.defined;
    if (!input.machine.classes[need.classId].spillable) return NOWHERE;
    if (need.isState && whereabouts.homeAt(value, instruction) === NOWHERE) return NOWHERE;
    // A tied pair may use a slot only where it is the home of both: the def's alone may still hold another input.
    const isTied = need.use !== NONE && need.def !== NONE;
    const hasSlot = isTied ? need.prefersMemory : input.placement.slotOf(value) !== NONE;
    return hasSlot ? whereabouts.slotOf(value) : this.takeLoan(need.classId, NOWHERE, instruction);
  }

  private borrowIfOccupied({ classId, chosen, source, def }: Need, instruction: InstructionId): void {
    const { input, occupancy, moves, slots } = this.rewriting;
    if (!Registers.has(occupancy.across(instruction, classId), chosen) || (def === NONE && chosen === source)) return;
    const { registers } = input.machine;
    for (const held of registers[chosen].aliases) {
      if (!occupancy.holdsAcross(instruction, held) || this.refugeOf(held) !== held) continue;
      const heldClass = registers[held].classId;
      moves.add(slots.widestValue(heldClass), held, this.takeLoan(heldClass, held, instruction));
    }
  }

  private takeLoan(classId: ClassId, register: Location, instruction: InstructionId): Location {
    const { input, slots } = this.rewriting;
    const { spillable } = input.machine.classes[classId];
    const refuge = spillable ? slots.takeTemporary(classId) : this.untouchedRegister(classId, register, instruction);
    this.loans.push({ classId, refuge, register });
    return refuge;
  }

  private untouchedRegister(classId: ClassId, borrowed: RegisterId, instruction: InstructionId): RegisterId {
    const { input, occupancy, moves, spares } = this.rewriting;
    const { machine, problem } = input;
    const { allocatable, size } = machine.classes[classId];
    let free = Registers.subtract(allocatable, occupancy.across(instruction, classId));
    free = unclobbered(input, moves.unwritten(free, classId), classId, instruction);
    if (problem.instructionIs(instruction, InstructionTrait.Call)) {
      free = Registers.subtract(free, machine.clobberedByCall(classId, size));
    }
    for (const { chosen } of this.needs.list.slice(0, this.needs.count)) {
      if (isRegister(chosen)) free = clearOf(machine, free, classId, chosen);
    }
    if (!Registers.isEmpty(free)) return spares.choose(classId, free);
    throw unspillable(input, instruction, classId, `a live value must leave \`${machine.registers[borrowed].name}\``);
  }

  private noteInput(need: Need): void {
    const { whereabouts } = this.rewriting;
    if (need.use === NONE || need.def !== NONE) return;
    if (need.isInRegister && !isRegister(need.source)) whereabouts.noteStaged(need.used, need.chosen);
    if (isSlot(need.chosen) && need.chosen === whereabouts.slotOf(need.used)) whereabouts.noteSlotCurrent(need.used);
  }
}

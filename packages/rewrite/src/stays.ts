import { type ClassId, doubled, type InstructionId, type Machine, newIntegers } from '@placement/contracts';
import { type RegisterId, Registers, type RegisterSetColumn } from '@placement/contracts';

/**
 * The runs of instructions that values spend in registers. A sweep over their ends gives a set for each instruction, in
 * time that doesn't grow with how many registers are taken at once.
 */
export class Stays {
  /** For each instruction, the latest of a chain of events, or 0. */
  private readonly latest: Int32Array;
  /** For each event: the register that is entered, or the complement of one that is left; and the event before. */
  private events = newIntegers(64);
  private used = 2;

  constructor(
    private readonly machine: Machine,
    private readonly instructionCount: number,
  ) {
    this.latest = newIntegers(instructionCount + 1);
  }

  add(register: RegisterId, first: InstructionId, end: InstructionId): void {
    this.addEvent(first, register);
    this.addEvent(end, ~register);
  }

  /** Takes one instruction out of a stay. */
  interrupt(register: RegisterId, instruction: InstructionId): void {
    this.add(register, instruction + 1, instruction);
  }

  /** By instruction: the registers of a class that have a stay, or with `byOverlap` that overlap one which has. */
  sweep(classId: ClassId, byOverlap: boolean): RegisterSetColumn {
    const { machine, latest, events } = this;
    const { firstRegister, endRegister } = machine.classes[classId];
    const timeline = Registers.column(this.instructionCount, machine);
    // Equal values may share a register, and several may overlap one.
    const counts = newIntegers(endRegister - firstRegister);
    let taken = Registers.none;
    for (let at = 0; at < timeline.length; at++) {
      for (let cell = latest[at]; cell !== 0; cell = events[cell + 1]) {
        const isEntered = events[cell] >= 0;
        const register = isEntered ? events[cell] : ~events[cell];
        const { aliases } = machine.registers[register];
        for (let index = 0; index < aliases.length; index++) {
          const alias = aliases[index];
          if (alias < firstRegister || alias >= endRegister || (!byOverlap && alias !== register)) continue;
          if (isEntered) {
            if (++counts[alias - firstRegister] === 1) taken = Registers.with(taken, alias);
          } else if (--counts[alias - firstRegister] === 0) taken = Registers.without(taken, alias);
        }
      }
      timeline[at] = taken;
    }
    return timeline;
  }

  private addEvent(instruction: InstructionId, event: number): void {
    const { used: cell } = this;
    if (cell === this.events.length) this.events = doubled(this.events);
    this.events[cell] = event;
    this.events[cell + 1] = this.latest[instruction];
    this.latest[instruction] = cell;
    this.used = cell + 2;
  }
}

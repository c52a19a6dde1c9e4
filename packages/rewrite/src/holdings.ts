import { type Machine, NONE, type RegisterId } from '@placement/contracts';
import { EMPTY, type Need } from './need.js';

/** What the search's choices so far put in each unit, at an instruction's two points. Choices are undone latest first. */
export class Holdings {
  /** By unit: the first need that took it. Any later one agrees with that. */
  private readonly early: (Need | undefined)[];
  private readonly late: (Need | undefined)[];
  /** The defs for one edge that have a register. Those for different edges may overlap. */
  private readonly edgeDefs: Need[] = [];

  constructor(private readonly machine: Machine) {
    this.early = new Array<Need | undefined>(machine.registers.length);
    this.late = new Array<Need | undefined>(machine.registers.length);
  }

  /** Gives the need this register, unless a choice so far is in its way. */
  tryTaking(need: Need, register: RegisterId): boolean {
    const { early, late } = this;
    const { units } = this.machine.registers[register];
    for (let index = 0; index < units.length; index++) {
      const first = early[units[index]];
      if (first !== undefined && need.early !== EMPTY && (first.early !== need.early || first.chosen !== register))
        return false;
      const second = late[units[index]];
      if (second === undefined || need.late === EMPTY || (second.edge !== NONE && need.edge !== NONE)) continue;
      if (second.late !== need.late || second.chosen !== register) return false;
    }
    if (need.edge !== NONE) {
      if (this.meetsDefOnEdge(need, register)) return false;
      this.edgeDefs.push(need);
    }
    need.chosen = register;
    for (let index = 0; index < units.length; index++) {
      if (need.early !== EMPTY) early[units[index]] ??= need;
      if (need.late !== EMPTY) late[units[index]] ??= need;
    }
    return true;
  }

  release(need: Need): void {
    const { early, late } = this;
    const { units } = this.machine.registers[need.chosen];
    for (let index = 0; index < units.length; index++) {
      if (early[units[index]] === need) early[units[index]] = undefined;
      if (late[units[index]] === need) late[units[index]] = undefined;
    }
    if (need.edge !== NONE) this.edgeDefs.pop();
  }

  isUntouched(register: RegisterId): boolean {
    return this.machine.registers[register].units.every((unit) => (this.early[unit] ?? this.late[unit]) === undefined);
  }

  private meetsDefOnEdge({ edge }: Need, register: RegisterId): boolean {
    return this.edgeDefs.some((other) => other.edge === edge && this.machine.overlaps(other.chosen, register));
  }
}

import { type ClassId, type InstructionId, isRegister, type Location, NONE, NOWHERE } from '@placement/contracts';
import {
  type Place,
  REMAT,
  type RegisterId,
  Registers,
  type RegisterSet,
  type RegisterSetColumn,
  slotLocation,
} from '@placement/contracts';
import { newIntegers, type ValueId, ValueTrait } from '@placement/contracts';
import type { RewriteInput } from './input.js';

/**
 * Where each value can be read as the rewriter goes down a block. Beside its place, a value may still be in the
 * register that last staged it, and its slot may be current. Both facts end with the block.
 */
export class Whereabouts {
  mayHaveStaged = false;
  /** By register, and by value. A value is staged only where the two agree. */
  private readonly stagedValue: Int32Array;
  private readonly stagedRegister: Int32Array;
  private readonly staging: RegisterSetColumn;
  /** For each value, the stretch in which its slot became current. */
  private readonly storedIn: Int32Array;
  private stretch = 1;

  constructor(
    private readonly input: RewriteInput,
    private readonly storesAtDefs: Uint8Array,
  ) {
    this.stagedValue = newIntegers(input.machine.registers.length).fill(NONE);
    this.stagedRegister = newIntegers(input.problem.valueCount);
    this.staging = Registers.column(input.machine.classes.length, input.machine);
    this.storedIn = newIntegers(input.problem.valueCount);
  }

  slotOf(value: ValueId): Location {
    return slotLocation(this.input.placement.slotOf(value));
  }

  locationOf(value: ValueId, place: Place): Location {
    if (isRegister(place)) return place;
    return place === REMAT ? NOWHERE : this.slotOf(value);
  }

  homeAt(value: ValueId, instruction: InstructionId): Location {
    return this.locationOf(value, this.input.placement.placeAt(value, instruction));
  }

  /** The cheapest location from which to read a value that has this place. */
  sourceOf(value: ValueId, place: Place): Location {
    if (isRegister(place)) return place;
    const register = this.stagedRegister[value];
    const isStaged = this.stagedValue[register] === value && Registers.has(this.stagingIn(value), register);
    return isStaged ? register : this.locationOf(value, place);
  }

  /** The registers that hold a staged value, which may save a reload if they are left alone. */
  stagingRegisters(classId: ClassId): RegisterSet {
    return this.staging[classId];
  }

  isStoredAtDefs(value: ValueId): boolean {
    return this.storesAtDefs[value] === 1;
  }

  isSlotCurrent(value: ValueId): boolean {
    return this.storesAtDefs[value] === 1 || this.storedIn[value] === this.stretch;
  }

  noteSlotCurrent(value: ValueId): void {
    this.storedIn[value] = this.stretch;
  }

  noteStaged(value: ValueId, register: RegisterId): void {
    const { problem } = this.input;
    if (problem.valueIs(value, ValueTrait.MemoryBound)) return;
    this.mayHaveStaged = true;
    this.stagedValue[register] = value;
    this.stagedRegister[value] = register;
    this.staging[problem.classOf(value)] = Registers.with(this.stagingIn(value), register);
  }

  noteDef(value: ValueId): void {
    this.storedIn[value] = 0;
    if (this.stagedValue[this.stagedRegister[value]] === value) this.unstage(this.stagedRegister[value]);
  }

  /** A collector has updated the value's register, and not its slot. */
  noteSlotStale(value: ValueId): void {
    this.storedIn[value] = 0;
  }

  noteOverwritten(register: RegisterId): void {
    const { machine } = this.input;
    if (!machine.hasOverlap) return this.unstage(register);
    const { aliases } = machine.registers[register];
    for (let index = 0; index < aliases.length; index++) this.unstage(aliases[index]);
  }

  forgetStaged(): void {
    if (!this.mayHaveStaged) return;
    this.mayHaveStaged = false;
    for (let classId = 0; classId < this.staging.length; classId++) this.staging[classId] = Registers.none;
  }

  startBlock(): void {
    this.forgetStaged();
    this.stretch++;
  }

  private unstage(register: RegisterId): void {
    const value = this.stagedValue[register];
    if (value === NONE) return;
    this.stagedValue[register] = NONE;
    this.staging[this.input.problem.classOf(value)] = Registers.without(this.stagingIn(value), register);
  }

  private stagingIn(value: ValueId): RegisterSet {
    return this.staging[this.input.problem.classOf(value)];
  }
}

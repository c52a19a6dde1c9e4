import { type ClassId, Constraint, InstructionTrait, type Machine, NONE, type RegisterId } from '@placement/contracts';
import { Registers, Role, type SubsetId, UNLIMITED, ValueTrait } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import { type DraftEdge, type DraftInstruction, draftInstruction, type DraftOperand } from '../draft.js';
import { draftOperand, type DraftValue } from '../draft.js';
import { isReference, type Scope } from './scope.js';
import { MEMORY, partsOf, Seating } from './seating.js';
import type { Style } from './style.js';

/** A wide class offers this many of its registers, and mostly the same ones, so that operands still compete. */
const MOST_CANDIDATES = 32;

/**
 * Writes one instruction that has code. Each operand first gets a place, as an allocator might give it, and only then a
 * constraint that the place meets. So a solution exists, however tight the constraints are.
 */
export class Operation {
  private readonly instruction: DraftInstruction;
  private readonly seating: Seating;
  /** Nothing may read them here or later, or only along one edge. */
  private readonly unlisted = new Set<DraftOperand>();

  constructor(
    private readonly machine: Machine,
    private readonly style: Style,
    private readonly scope: Scope,
    opcode: string,
    traits: InstructionTrait,
  ) {
    const { random } = style;
    this.instruction = draftInstruction(opcode, traits);
    this.seating = new Seating(machine, this.instruction);
    if (style.wants('clobber')) {
      const registers = scope.classes.flatMap((entry) => between(entry.firstRegister, entry.endRegister));
      const most = Math.min(registers.length, MOST_CANDIDATES * 3);
      this.instruction.clobbers = random.sample(registers, random.between(1, random.pick([2, 2, most])));
    }
  }

  addUses(count: number): this {
    const { style, instruction } = this;
    for (let index = 0; index < count; index++) {
      const repeats = instruction.operands.length > 0 && style.wants('repeatedUse');
      const value = repeats ? style.random.pick(instruction.operands).value : this.scope.pickSource();
      if (style.draws('groups')) this.addGroup(style.wants('late') ? Role.LateUse : Role.Use);
      else if (value !== undefined) this.addUse(value);
    }
    return this;
  }

  /** Call this after `addUses`. */
  addDefs(count: number): this {
    const { style } = this;
    for (let index = 0; index < count; index++) {
      if (style.draws('groups')) this.addGroup(style.wants('early') ? Role.EarlyDef : Role.Def);
      else if (!((style.wants('tie') || style.draws('parts')) && this.addTiedDef())) this.addDef();
    }
    if (style.draws('temporaries')) this.addTemporary();
    return this;
  }

  /** Gives the value, which is in no scope yet. */
  addDefFor(edge: DraftEdge): DraftValue {
    const kind = this.scope.pickKind();
    const def = this.place(this.scope.freshValue(kind, kind.traits), Role.Def, edge);
    this.unlisted.add(def);
    return def.value;
  }

  /** A parameter that arrives in memory, and keeps that place as its home. */
  addStackParameter(): void {
    const kind = this.scope.pickKind();
    const value = this.scope.pickTarget(
      kind,
      this.instruction.operands.map((operand) => operand.value),
    );
    value.frameObject = { size: value.size * this.style.random.pick([1, 1, 2]), align: value.size };
    this.add(draftOperand(value, Role.Def, Constraint.Stack), MEMORY);
  }

  finish(): DraftInstruction {
    const { instruction, style, scope } = this;
    instruction.operands.push(...scope.scarceOperands(this.has(InstructionTrait.Call)));
    const defs = instruction.operands.filter((operand) => operand.role >= Role.Def);
    const uses = instruction.operands.filter((operand) => operand.role < Role.Def);
    instruction.operands = style.random.chance(0.15) ? this.shuffledOperands() : [...defs, ...uses];
    instruction.memoryLimit = style.wants('memoryLimit') ? this.seating.memoryOperands : UNLIMITED;
    if (this.canCommute() && style.wants('commutes')) instruction.traits |= InstructionTrait.Commutes;
    for (const def of defs) if (!this.unlisted.has(def)) scope.define(def.value);
    return instruction;
  }

  /** A group's members stay together. */
  private shuffledOperands(): DraftOperand[] {
    const runs = new Map<object, DraftOperand[]>();
    for (const operand of this.instruction.operands) {
      runs.set(operand.group ?? operand, [...(runs.get(operand.group ?? operand) ?? []), operand]);
    }
    return this.style.random.shuffled([...runs.values()]).flat();
  }

  private canCommute(): boolean {
    const { operands } = this.instruction;
    const inputs = operands.filter((operand) => operand.role === Role.Use).slice(0, 2);
    const isMovable = (use: DraftOperand): boolean =>
      use.group === undefined &&
      use.value.traits !== ValueTrait.Pinned &&
      use.value.classId === inputs[0].value.classId &&
      use.part?.classId === inputs[0].part?.classId &&
      use.part?.offset === inputs[0].part?.offset &&
      !operands.some((def) => def.tiedTo === use && def.part !== undefined);
    return inputs.length === 2 && inputs.every(isMovable);
  }

  private has(trait: InstructionTrait): boolean {
    return (this.instruction.traits & trait) !== 0;
  }

  /** A collector would change such a value in the middle of the instruction. */
  private mayMove(value: DraftValue): boolean {
    return isReference(value) && this.has(InstructionTrait.Safepoint);
  }

  private addUse(value: DraftValue): void {
    const role = !this.mayMove(value) && this.style.wants('late') ? Role.LateUse : Role.Use;
    if (this.style.wants('state')) this.instruction.operands.push(draftOperand(value, role, Constraint.State));
    else this.place(value, role);
  }

  /** The values that a new def of this role must not be. */
  private inTheWayOf(role: Role): DraftValue[] {
    const { operands } = this.instruction;
    return operands.filter((other) => role === Role.EarlyDef || other.role !== Role.Use).map(({ value }) => value);
  }

  private addDef(): void {
    const role = this.style.wants('early') ? Role.EarlyDef : Role.Def;
    const value = this.scope.pickTarget(this.scope.pickKind(), this.inTheWayOf(role));
    this.place(value, this.mayMove(value) ? Role.Def : role);
  }

  private addTiedDef(): boolean {
    const { seating, style } = this;
    const { operands } = this.instruction;
    const candidates = [...seating.places].filter(([use, place]) => {
      if (use.role !== Role.Use || use.constraint === Constraint.Stack) return false;
      if (operands.some((operand) => operand.tiedTo === use)) return false;
      if (place === MEMORY) return true;
      return (
        seating.isFree(place, use.value, Role.Def) &&
        (use.constraint === Constraint.Fixed || !seating.isClobbered(place))
      );
    });
    if (candidates.length === 0) return false;
    const [use, place] = style.random.pick(candidates);
    const kind = this.scope.pickKind();
    const isDestroyed = this.has(InstructionTrait.Call) || (place !== MEMORY && seating.isClobbered(place));
    const isKept = !isDestroyed && style.draws('parts', 3);
    const value = this.scope.pickTarget(
      kind.classId === use.value.classId && !isKept ? kind : use.value,
      this.inTheWayOf(Role.Def),
    );
    const def = { ...draftOperand(value, Role.Def, Constraint.Tied), tiedTo: use };
    if (isKept) this.addPart(def, place);
    if (place !== MEMORY && style.draws('narrowed-ties', 3)) this.narrow(use, place);
    this.add(def, place);
    return true;
  }

  /** As a tied def's own subset does. */
  private narrow(use: DraftOperand, register: RegisterId): void {
    const [first, second] = this.style.random.shuffled(this.subsetsWith(register));
    if (first === undefined) return;
    if (use.constraint !== Constraint.Fixed) [use.constraint, use.detail] = [Constraint.Subset, second ?? first];
    use.extraSubset = first;
  }

  /** It may clobber the whole class, so that the temporary has to take a clobbered register. */
  private addTemporary(): void {
    const { machine, style, seating, instruction } = this;
    const value = this.scope.freshValue(this.scope.pickKind(), ValueTrait.None);
    const free = this.candidates(value.classId).filter((register) => seating.isFree(register, value, Role.EarlyDef));
    if (free.length === 0) return;
    const { order } = machine.classes[value.classId];
    const outlasting = [...seating.places].filter(([operand]) => operand.role !== Role.Use).map(([, place]) => place);
    const spent = order.filter((register) => outlasting.every((place) => !machine.overlaps(register, place)));
    if (spent.length <= MOST_CANDIDATES && style.random.chance(0.6))
      instruction.clobbers = [...new Set([...instruction.clobbers, ...spent])];
    const def = draftOperand(value, Role.EarlyDef);
    this.unlisted.add(def);
    this.add(def, style.random.pick(free));
  }

  /** Fills a register from its lowest byte, for as long as there is a free part and a value for it. */
  private addGroup(role: Role): void {
    const { machine, style, scope, seating } = this;
    const classes = scope.classes.filter((entry) => entry.sharers[0] < entry.id);
    if (classes.length === 0) return;
    const group = { classId: style.random.pick(classes).id };
    const parts = partsOf(machine, style.random.pick(this.candidates(group.classId)));
    const seat = ({ classId, register }: (typeof parts)[number]): boolean => {
      const kind = { classId, size: machine.classes[classId].size, traits: ValueTrait.None };
      const value = role < Role.Def ? scope.pickSourceOfClass(classId) : scope.pickTarget(kind, this.inTheWayOf(role));
      if (value === undefined || !machine.registers[register].allocatable || !seating.isFree(register, value, role))
        return false;
      if ((role !== Role.Use && this.mayMove(value)) || this.mustBeFixed(register, value, role)) return false;
      const subsets = style.wants('subset') ? this.subsetsWith(register) : [];
      const member =
        subsets.length > 0
          ? draftOperand(value, role, Constraint.Subset, style.random.pick(subsets))
          : draftOperand(value, role);
      this.add({ ...member, group }, register);
      return true;
    };
    for (let offset = 0; offset !== NONE;) {
      const seated = style.random.shuffled(parts.filter((part) => part.offset === offset)).find(seat);
      offset = seated === undefined || style.random.chance(0.05) ? NONE : offset + machine.classes[seated.classId].size;
    }
  }

  private candidates(classId: ClassId): readonly RegisterId[] {
    const { order } = this.machine.classes[classId];
    if (order.length <= MOST_CANDIDATES) return order;
    const { random } = this.style;
    const first = random.chance(0.7) ? 0 : random.below(order.length - MOST_CANDIDATES + 1);
    return order.slice(first, first + MOST_CANDIDATES);
  }

  private place(value: DraftValue, role: Role, edge?: DraftEdge): DraftOperand {
    const operand: DraftOperand = { ...draftOperand(value, role), edge };
    const place = this.constrain(operand);
    if (this.style.draws('parts')) this.addPart(operand, place);
    this.add(operand, place);
    return operand;
  }

  /** Gives the place that meets it. */
  private constrain(operand: DraftOperand): RegisterId {
    const { style } = this;
    const { value, role, edge } = operand;
    operand.constraint = Constraint.Stack;
    if (style.wants('stack')) return MEMORY;
    const isAny = style.wants('any');
    const free = this.candidates(value.classId).filter((register) => this.seating.isFree(register, value, role, edge));
    operand.constraint = Constraint.Any;
    if (free.length === 0 || (isAny && style.random.chance(0.4))) return MEMORY;
    // Defs for different edges mostly arrive in one register.
    const register = edge !== undefined && style.random.chance(0.7) ? free[0] : style.random.pick(free);
    const subsets = this.subsetsWith(register);
    if (
      this.mustBeFixed(register, value, role) ||
      style.wants('fixed') ||
      (this.has(InstructionTrait.Call) && style.random.chance(0.6))
    ) {
      [operand.constraint, operand.detail] = [Constraint.Fixed, register];
    } else if (subsets.length > 0 && style.wants('subset')) {
      [operand.constraint, operand.detail] = [Constraint.Subset, style.random.pick(subsets)];
    } else if (!isAny) {
      operand.constraint = Constraint.Register;
    }
    return register;
  }

  private addPart(operand: DraftOperand, place: RegisterId): void {
    const { machine, style } = this;
    const { value } = operand;
    const whole = place === MEMORY ? style.random.pick(machine.classes[value.classId].order) : place;
    const parts = partsOf(machine, whole).filter(
      ({ classId, offset }) => offset + machine.classes[classId].size <= value.size,
    );
    if (parts.length > 0 && !isReference(value)) operand.part = style.random.pick(parts);
  }

  private subsetsWith(register: RegisterId): SubsetId[] {
    const { subsets, registers } = this.machine;
    return between(0, subsets.length).filter(
      (id) => subsets[id].classId === registers[register].classId && Registers.has(subsets[id].registers, register),
    );
  }

  private mustBeFixed(register: RegisterId, value: DraftValue, role: Role): boolean {
    if (role === Role.Def) return this.seating.isClobbered(register);
    return role === Role.EarlyDef && this.seating.destroys(register, value);
  }

  private add(operand: DraftOperand, place: RegisterId): void {
    this.instruction.operands.push(operand);
    this.seating.places.set(operand, place);
  }
}

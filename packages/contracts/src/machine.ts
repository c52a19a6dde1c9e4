import { type ClassId, NONE, type RegisterId, type SubsetId } from './ids.js';
import { type MachineData, type MachineDescription, machineShape, SIZES } from './machine-description.js';
import { Part } from './part.js';
import { FIRST_WIDE_ID, listMembers, lowestWideMember, MASK_BITS } from './register-set.js';
import { readWideSet, Registers, type RegisterSet, writeWideSet } from './register-set.js';
import { numberRegisters, type Register } from './registers.js';
import { parseContract } from './schema-check.js';

/** Registers of one size, any of which can hold a value of the class. */
export interface RegisterClass {
  readonly id: ClassId;
  readonly name: string;
  /** The bytes in one register. */
  readonly size: number;
  /** Its ids, the reserved ones too, run from the first up to the end. */
  readonly firstRegister: RegisterId;
  readonly endRegister: RegisterId;
  /** Its allocatable registers, the most preferred first. */
  readonly order: readonly RegisterId[];
  readonly allocatable: RegisterSet;
  /** Those of which a call keeps at least the lowest byte. */
  readonly calleeSaved: RegisterSet;
  /** How a prologue saves them. Undefined where each takes a store, as a spill does. */
  readonly saves: 'pushed' | 'paired' | undefined;
  /** Those that are loaded with a call's arguments. */
  readonly argumentStaging: RegisterSet;
  /** Those that an allocator with `leavesScratch` leaves for the rewriter and `scratch-pass`. */
  readonly scratchShared: RegisterSet;
  /** False where no slot can hold its values, as for condition flags. */
  readonly spillable: boolean;
  /** Whether one of its registers overlaps another, of any class. */
  readonly hasOverlap: boolean;
  /** The classes with a register that overlaps one of its own, itself too, in rising order. */
  readonly sharers: readonly ClassId[];
  /** The first of the classes that are allocated together with it: its sharers, theirs, and so on. */
  readonly bank: ClassId;
}

/** Some registers of one class, to which an operand can be held by name. */
export interface Subset {
  readonly name: string;
  readonly classId: ClassId;
  readonly registers: RegisterSet;
}

/** A register file and its calling convention. */
export class Machine {
  /** The description that it was made from. */
  readonly data: MachineData;
  readonly name: string;
  readonly classes: readonly RegisterClass[];
  /** By id. The ids that a wide class skips have the class `NONE`, no name and no units. */
  readonly registers: readonly Register[];
  readonly subsets: readonly Subset[];
  /** Whether any two of its registers share a unit. */
  readonly hasOverlap: boolean;
  readonly hasUnspillable: boolean;
  /** Whether some of its sets are too wide for a mask, and so cost more. */
  readonly hasWideSets: boolean;
  private readonly ids: ReadonlyMap<string, RegisterId>;
  /** By class, and then by the logarithm of a value's size. */
  private readonly callClobbers: RegisterSet[][];
  /** By register: its index in its class's order. */
  private readonly ranks: number[];
  /** By class: whether it is wide, and its order is that of its ids. */
  private readonly isWideAndRising: boolean[];
  // These fill as they are asked, so they are out of the reach of whoever freezes a Machine.
  /** By class, and then by the register that blocks. */
  readonly #blocked: ((RegisterSet | undefined)[] | undefined)[];
  readonly #parts = new Map<number, Part>();

  /** Throws a `ContractError` for a description that is malformed, or that names a register which it lacks. */
  constructor(description: MachineDescription) {
    this.data = parseContract('Machine', machineShape, description);
    this.name = this.data.name;
    const { classes } = this.data;
    const { registers, ids, firstIds } = numberRegisters(classes);
    this.registers = registers;
    this.ids = ids;
    this.hasWideSets = registers.length > FIRST_WIDE_ID;
    const idsOf = (names: string[]): RegisterId[] => names.map((entry) => this.registerNamed(entry));
    const members = classes.map((data, id) => registers.slice(firstIds[id], firstIds[id] + data.registers.length));
    const overlapping = members.map((all) => all.filter(({ aliases }) => aliases.length > 1));
    const sharers = overlapping.map((all, id) => {
      const found = new Set([id]);
      for (const { aliases } of all) for (const alias of aliases) found.add(registers[alias].classId);
      return [...found].sort((a, b) => a - b);
    });
    this.classes = classes.map((data, id) => ({
      id,
      name: data.name,
      size: data.size,
      firstRegister: firstIds[id],
      endRegister: firstIds[id] + data.registers.length,
      order: idsOf(data.order),
      allocatable: Registers.of(idsOf(data.order)),
      calleeSaved: Registers.of(idsOf(data.order).filter((register) => registers[register].savedSize > 0)),
      saves: data.saves,
      argumentStaging: Registers.of(idsOf(data.argumentStaging)),
      scratchShared: Registers.of(idsOf(data.scratchShared)),
      spillable: data.spillable ?? true,
      hasOverlap: overlapping[id].length > 0,
      sharers: sharers[id],
      bank: bankOf(id, sharers),
    }));
    this.hasOverlap = this.classes.some(({ hasOverlap }) => hasOverlap);
    this.hasUnspillable = this.classes.some(({ spillable }) => !spillable);
    this.subsets = classes.flatMap((data, classId) =>
      data.subsets.map(({ name, registers }) => ({ name, classId, registers: Registers.of(idsOf(registers)) })),
    );
    this.callClobbers = this.classes.map(({ order }) =>
      SIZES.map((size) => Registers.of(order.filter((id) => registers[id].savedSize < size))),
    );
    this.ranks = registers.map(() => NONE);
    for (const { order } of this.classes) order.forEach((register, rank) => (this.ranks[register] = rank));
    this.isWideAndRising = this.classes.map(
      ({ order }) => order.length > MASK_BITS && order.every((id, rank) => rank === 0 || id > order[rank - 1]),
    );
    this.#blocked = classes.map(() => undefined);
  }

  /** Gives `NONE` for an unknown name, as `classNamed` and `subsetNamed` do. */
  registerNamed(name: string): RegisterId {
    return this.ids.get(name) ?? NONE;
  }

  classNamed(name: string): ClassId {
    return this.classes.findIndex((registerClass) => registerClass.name === name);
  }

  subsetNamed(name: string): SubsetId {
    return this.subsets.findIndex((subset) => subset.name === name);
  }

  /** The registers in which a value of this size would not survive a call. */
  clobberedByCall(classId: ClassId, size: number): RegisterSet {
    return this.callClobbers[classId][31 - Math.clz32(size)];
  }

  /** The set's first register in allocation order, or `NONE`. */
  firstOf(classId: ClassId, set: RegisterSet): RegisterId {
    if (Registers.isEmpty(set)) return NONE;
    if (this.isWideAndRising[classId]) {
      const lowest = lowestWideMember(set);
      if (this.registers[lowest].allocatable) return lowest;
    }
    const { order } = this.classes[classId];
    for (let index = 0; index < order.length; index++) if (Registers.has(set, order[index])) return order[index];
    return NONE;
  }

  /** The set's registers in allocation order. */
  membersOf(classId: ClassId, set: RegisterSet): RegisterId[] {
    const { order, firstRegister } = this.classes[classId];
    if (order.length <= MASK_BITS) return order.filter((register) => Registers.has(set, register));
    const { ranks } = this;
    const members = listMembers(set, firstRegister).filter((register) => ranks[register] !== NONE);
    return this.isWideAndRising[classId] ? members : members.sort((a, b) => ranks[a] - ranks[b]);
  }

  /** Fills the words with the set. Bit `i`, counting from the lowest, is the register `firstRegister + i`. */
  toWords(classId: ClassId, set: RegisterSet, words: Int32Array): void {
    const { firstRegister } = this.classes[classId];
    if (firstRegister >= FIRST_WIDE_ID) return writeWideSet(set, firstRegister, words);
    words.fill(0);
    for (const member of listMembers(set, firstRegister)) words[0] |= 1 << (member - firstRegister);
  }

  /** The reverse of `toWords`. No bit past the class's last register may be set. */
  fromWords(classId: ClassId, words: Int32Array): RegisterSet {
    const { firstRegister } = this.classes[classId];
    if (firstRegister >= FIRST_WIDE_ID) return readWideSet(words, firstRegister);
    let set = Registers.none;
    for (let word = words[0]; word !== 0; word &= word - 1) {
      set = Registers.with(set, firstRegister + 31 - Math.clz32(word & -word));
    }
    return set;
  }

  /** Whether they share a unit, as each register does with itself. */
  overlaps(one: RegisterId, other: RegisterId): boolean {
    return one === other || (this.hasOverlap && this.registers[one].aliases.includes(other));
  }

  /** The registers of a class that overlap this one, which may be of any class. */
  blockedBy(register: RegisterId, classId: ClassId): RegisterSet {
    const known = (this.#blocked[classId] ??= new Array<RegisterSet | undefined>(this.registers.length));
    return (known[register] ??= this.aliasesIn(register, classId));
  }

  private aliasesIn(register: RegisterId, classId: ClassId): RegisterSet {
    const { registers } = this;
    return Registers.of(registers[register].aliases.filter((alias) => registers[alias].classId === classId));
  }

  /** The registers of a class that overlap any in a set of `setClass`. With overlap it takes a step for each member. */
  blockedByAll(set: RegisterSet, setClass: ClassId, classId: ClassId): RegisterSet {
    const { hasOverlap, firstRegister } = this.classes[setClass];
    if (!hasOverlap) return setClass === classId ? set : Registers.none;
    let blocked = Registers.none;
    for (const member of listMembers(set, firstRegister)) {
      blocked = Registers.union(blocked, this.blockedBy(member, classId));
    }
    return blocked;
  }

  /** The part of class `classId` that starts `offset` bytes into the registers of `wholeClass`. */
  part(wholeClass: ClassId, classId: ClassId, offset: number): Part {
    const { classes } = this;
    const parts = this.#parts;
    const key = (offset * classes.length + wholeClass) * classes.length + classId;
    let part = parts.get(key);
    if (part === undefined)
      parts.set(key, (part = new Part(this.registers, classes[wholeClass], classes[classId], offset)));
    return part;
  }
}

function bankOf(classId: ClassId, sharers: readonly ClassId[][]): ClassId {
  const bank = new Set([classId]);
  for (const member of bank) for (const sharer of sharers[member]) bank.add(sharer);
  return Math.min(...bank);
}

import { type ClassId, type Machine, type Part, type RegisterClass, type RegisterId } from '@placement/contracts';
import { NONE, Registers, type RegisterSet } from '@placement/contracts';
import { Bank } from './bank.js';
import { BitRelation } from './bit-relation.js';
import { SetWords } from './set-words.js';

/** Whether its sets are masks, and its registers overlap none. */
export function isPlain({ hasOverlap, endRegister }: RegisterClass): boolean {
  return !hasOverlap && typeof Registers.only(endRegister - 1) === 'number';
}

const geometries = new WeakMap<Machine, Geometry>();

/** How a Machine's classes lie over one another, in tables that answer for a whole set at once. */
export class Geometry {
  /** By class: the registers that overlap a scratch-shared one of any class, and an argument-staging one. */
  readonly scratchShared: readonly RegisterSet[];
  readonly argumentStaging: readonly RegisterSet[];
  /** What `list` fills. */
  readonly listed: Int32Array;
  /** By class. */
  private readonly words: (SetWords | undefined)[];
  private readonly banks = new Map<ClassId, Bank>();
  private readonly overlaps = new Map<number, BitRelation>();
  private readonly parts = new Map<Part, { inward: BitRelation; outward: BitRelation }>();
  private readonly mostBlockedRows: (Int32Array | undefined)[];

  private constructor(private readonly machine: Machine) {
    const { classes } = machine;
    const spread = (role: 'scratchShared' | 'argumentStaging'): RegisterSet[] =>
      classes.map(({ id, sharers }) =>
        sharers.reduce(
          (all, other) => Registers.union(all, machine.blockedByAll(classes[other][role], other, id)),
          Registers.none,
        ),
      );
    this.scratchShared = spread('scratchShared');
    this.argumentStaging = spread('argumentStaging');
    this.listed = new Int32Array(machine.registers.length);
    this.words = classes.map(() => undefined);
    this.mostBlockedRows = classes.map(() => undefined);
  }

  static of(machine: Machine): Geometry {
    let geometry = geometries.get(machine);
    if (geometry === undefined) geometries.set(machine, (geometry = new Geometry(machine)));
    return geometry;
  }

  /** Writes the set's registers to `listed`, in allocation order, and gives their number. */
  list(classId: ClassId, set: RegisterSet): number {
    const { listed } = this;
    if (typeof set !== 'number') return this.wordsIn(classId).list(set, listed, listed.length);
    const { order } = this.machine.classes[classId];
    let count = 0;
    for (let rank = 0; rank < order.length && !Registers.isEmpty(set); rank++) {
      if (Registers.has(set, order[rank])) listed[count++] = order[rank];
    }
    return count;
  }

  /** As the Machine's, but quicker for a wide set that came from here. It overwrites `listed`. */
  firstOf(classId: ClassId, set: RegisterSet): RegisterId {
    if (typeof set === 'number') return this.machine.firstOf(classId, set);
    return this.wordsIn(classId).list(set, this.listed, 1) > 0 ? this.listed[0] : NONE;
  }

  /** @internal */
  wordsIn(classId: ClassId): SetWords {
    return (this.words[classId] ??= new SetWords(this.machine, classId));
  }

  /** The allocatable registers of one class that overlap one in a set of another. */
  overlapping(set: RegisterSet, from: ClassId, to: ClassId): RegisterSet {
    return this.mapped(this.overlapOf(from, to), from, to, set);
  }

  /** This part of each of these registers. */
  partsOf(part: Part, wholes: RegisterSet): RegisterSet {
    return this.mapped(this.relationsOf(part).inward, part.wholeClass, part.classId, wholes);
  }

  /** The registers of which one of these is this part. */
  wholesAround(part: Part, parts: RegisterSet): RegisterSet {
    return this.mapped(this.relationsOf(part).outward, part.classId, part.wholeClass, parts);
  }

  /** Those of `wholes` that `wholesAround` gives. It makes no set but the result, since wide ones are dear. */
  wholesAmong(wholes: RegisterSet, part: Part, parts: RegisterSet): RegisterSet {
    const found = this.wordsIn(part.wholeClass);
    const others = this.relationsOf(part).outward.apply(this.wordsIn(part.classId).wordsOf(parts), found.draft);
    for (let word = 0; word < others.length; word++) others[word] = ~others[word];
    return found.subtract(wholes, others);
  }

  /** By class: the most allocatable registers of `classId` that one of that class overlaps. */
  mostBlockedIn(classId: ClassId): Int32Array {
    const { classes, registers } = this.machine;
    const blockedBy = (register: RegisterId): number =>
      registers[register].aliases.filter((id) => registers[id].classId === classId && registers[id].allocatable).length;
    return (this.mostBlockedRows[classId] ??= Int32Array.from(classes, ({ id, order }) =>
      classes[classId].sharers.includes(id) ? order.reduce((most, one) => Math.max(most, blockedBy(one)), 0) : 0,
    ));
  }

  /** @internal */
  bank(id: ClassId): Bank {
    const bank = this.banks.get(id) ?? new Bank(this.machine, id);
    this.banks.set(id, bank);
    return bank;
  }

  /** From the registers of one class to those of another that they overlap. @internal */
  overlapOf(from: ClassId, to: ClassId): BitRelation {
    const { classes, registers } = this.machine;
    const key = from * classes.length + to;
    const relation = this.overlaps.get(key) ?? this.relation(from, to, (register) => registers[register].aliases);
    this.overlaps.set(key, relation);
    return relation;
  }

  private relationsOf(part: Part): { inward: BitRelation; outward: BitRelation } {
    let relations = this.parts.get(part);
    if (relations !== undefined) return relations;
    relations = {
      inward: this.relation(part.wholeClass, part.classId, (whole) => [part.of(whole)]),
      outward: this.relation(part.classId, part.wholeClass, (inner) => part.wholesAround(inner)),
    };
    this.parts.set(part, relations);
    return relations;
  }

  /** Between allocatable registers. */
  private relation(
    from: ClassId,
    to: ClassId,
    relatives: (register: RegisterId) => readonly RegisterId[],
  ): BitRelation {
    const { classes, registers } = this.machine;
    return new BitRelation(
      classes[from].order.flatMap((register) =>
        relatives(register)
          .filter((other) => registers[other]?.classId === to && registers[other].allocatable)
          .map((other) => [register - classes[from].firstRegister, other - classes[to].firstRegister] as const),
      ),
    );
  }

  private mapped(relation: BitRelation, from: ClassId, to: ClassId, set: RegisterSet): RegisterSet {
    const found = this.wordsIn(to);
    relation.apply(this.wordsIn(from).wordsOf(set), found.draft);
    return found.drafted();
  }
}

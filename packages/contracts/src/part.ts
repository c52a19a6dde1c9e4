import { type ClassId, NONE, type RegisterId } from './ids.js';
import { Registers, type RegisterSet } from './register-set.js';
import type { Register } from './registers.js';

/** What a Part needs to know of a class. */
interface Shape {
  readonly id: ClassId;
  readonly size: number;
  readonly order: readonly RegisterId[];
}

/** The register of one class that lies so many bytes into a register of another. Not each whole need have one. */
export class Part {
  readonly wholeClass: ClassId;
  readonly classId: ClassId;
  /** In bytes. */
  readonly size: number;
  /** The allocatable registers of the whole's class that have this part. */
  readonly wholes: RegisterSet;
  /** Those of `wholes` whose part is allocatable too, as a group's member must be; and those parts. */
  readonly groupWholes: RegisterSet;
  readonly members: RegisterSet;
  private readonly partOfWhole = new Map<RegisterId, RegisterId>();
  private readonly wholesOfPart = new Map<RegisterId, RegisterId[]>();

  /** @internal */
  constructor(
    registers: readonly Register[],
    whole: Shape,
    part: Shape,
    readonly offset: number,
  ) {
    this.wholeClass = whole.id;
    this.classId = part.id;
    this.size = part.size;
    for (const id of whole.id === part.id ? [] : whole.order) {
      const inner = registers[id].aliases.find(
        (alias) => registers[alias].classId === part.id && this.liesIn(registers[alias], registers[id], whole.size),
      );
      if (inner === undefined) continue;
      this.partOfWhole.set(id, inner);
      this.wholesOfPart.set(inner, [...this.wholesAround(inner), id]);
    }
    const wholes = [...this.partOfWhole.keys()];
    const groupWholes = wholes.filter((id) => registers[this.of(id)].allocatable);
    this.wholes = Registers.of(wholes);
    this.groupWholes = Registers.of(groupWholes);
    this.members = Registers.of(groupWholes.map((id) => this.of(id)));
  }

  /** This part of an allocatable register, or `NONE`. */
  of(whole: RegisterId): RegisterId {
    return this.partOfWhole.get(whole) ?? NONE;
  }

  /** The allocatable registers of which a register is this part, in allocation order. Mostly there is at most one. */
  wholesAround(part: RegisterId): readonly RegisterId[] {
    return this.wholesOfPart.get(part) ?? [];
  }

  private liesIn(inner: Register, { units, unitOffsets }: Register, wholeSize: number): boolean {
    const first = unitOffsets.indexOf(this.offset);
    return (
      first !== NONE &&
      this.offset + this.size <= (unitOffsets[first + inner.units.length] ?? wholeSize) &&
      inner.units.every(
        (unit, index) =>
          units[first + index] === unit && unitOffsets[first + index] === this.offset + inner.unitOffsets[index],
      )
    );
  }
}

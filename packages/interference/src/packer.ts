import { type ClassId, type Machine, type Problem, Registers, type RegisterSet } from '@placement/contracts';
import { type BitRelation, wordsFor } from './bit-relation.js';
import { Geometry } from './geometry.js';
import type { SetWords } from './set-words.js';

/** A class with wider registers than another, and the ways there and back. */
interface Level {
  readonly up: BitRelation;
  readonly down: BitRelation;
  readonly words: Int32Array;
}

interface Ladder {
  /** Narrowest first. */
  readonly levels: readonly Level[];
  readonly sets: SetWords;
  readonly taken: Int32Array;
  readonly spoiling: Int32Array;
}

/** Best fit, as a buddy allocator has it: a narrow value goes where the wider registers are broken already. */
export class Packer {
  /** By class. */
  private readonly ladders: readonly Ladder[];

  /** It spares only the classes of the function's values and groups. */
  constructor(machine: Machine, { columns }: Problem) {
    const geometry = Geometry.of(machine);
    const used = new Set(columns.valueClass);
    for (const classId of columns.groupClass ?? []) used.add(classId);
    const wordsOf = (classId: ClassId): Int32Array =>
      wordsFor(machine.classes[classId].endRegister - machine.classes[classId].firstRegister);
    this.ladders = machine.classes.map(({ id, sharers }) => ({
      levels: sharers
        .filter((other) => used.has(id) && used.has(other) && geometry.mostBlockedIn(id)[other] > 1)
        .filter((other) => machine.classes[other].size > machine.classes[id].size)
        .sort((a, b) => machine.classes[a].size - machine.classes[b].size)
        .map((other) => ({
          up: geometry.overlapOf(id, other),
          down: geometry.overlapOf(other, id),
          words: wordsOf(other),
        })),
      taken: wordsOf(id),
      sets: geometry.wordsIn(id),
      spoiling: wordsOf(id),
    }));
  }

  /** Of the candidates, those that lie in no wider register that is wholly `free`, or else in none but the narrowest. */
  tightest(classId: ClassId, among: RegisterSet, free: RegisterSet): RegisterSet {
    const { levels, sets, taken, spoiling } = this.ladders[classId];
    if (levels.length === 0) return among;
    invert(sets.wordsOf(free), taken);
    for (let level = 0; level < levels.length; level++) {
      const { up, down, words } = levels[level];
      const tight = sets.subtract(among, down.apply(invert(up.apply(taken, words), words), spoiling));
      if (!Registers.isEmpty(tight)) return tight;
    }
    return among;
  }
}

/** This sets bits that are no allocatable register's too, which the relations pass over. */
function invert(words: Int32Array, inverse: Int32Array): Int32Array {
  for (let word = 0; word < words.length; word++) inverse[word] = ~words[word];
  return inverse;
}

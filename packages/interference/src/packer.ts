import type { ClassId, Machine, Problem, RegisterSet } from '@placement/contracts';
import { type BitRelation, wordsFor } from './bit-relation.js';
import { Geometry } from './geometry.js';

/** A class with wider registers than another, and the ways there and back. */
interface Level {
  readonly up: BitRelation;
  readonly down: BitRelation;
  readonly words: Int32Array;
}

interface Ladder {
  /** Narrowest first. */
  readonly levels: readonly Level[];
  readonly taken: Int32Array;
  readonly candidates: Int32Array;
  readonly spoiling: Int32Array;
}

/** Best fit, as a buddy allocator has it: a narrow value goes where the wider registers are broken already. */
export class Packer {
  /** By class. */
  private readonly ladders: readonly Ladder[];

  /** It spares only the classes of the function's values and groups. */
  constructor(
    private readonly machine: Machine,
    { columns }: Problem,
  ) {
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
      candidates: wordsOf(id),
      spoiling: wordsOf(id),
    }));
  }

  /** Of the candidates, those that lie in no wider register that is wholly `free`, or else in none but the narrowest. */
  tightest(classId: ClassId, among: RegisterSet, free: RegisterSet): RegisterSet {
    const { machine } = this;
    const { levels, taken, candidates, spoiling } = this.ladders[classId];
    if (levels.length === 0) return among;
    machine.toWords(classId, free, taken);
    if (among === free) candidates.set(taken);
    else machine.toWords(classId, among, candidates);
    invert(taken);
    for (let level = 0; level < levels.length; level++) {
      const { up, down, words } = levels[level];
      down.apply(invert(up.apply(taken, words)), spoiling);
      let isAnyLeft = 0;
      for (let word = 0; word < spoiling.length; word++)
        isAnyLeft |= spoiling[word] = candidates[word] & ~spoiling[word];
      if (isAnyLeft !== 0) return machine.fromWords(classId, spoiling);
    }
    return among;
  }
}

/** This sets bits that are no allocatable register's too, which the relations pass over. */
function invert(words: Int32Array): Int32Array {
  for (let word = 0; word < words.length; word++) words[word] = ~words[word];
  return words;
}

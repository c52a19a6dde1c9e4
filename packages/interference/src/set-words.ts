import { type ClassId, type Machine, Registers, type RegisterSet } from '@placement/contracts';
import { wordsFor } from './bit-relation.js';

const REMEMBERED = 8;

/**
 * Takes one class's sets to words and back. That is dear for a wide set, and the next step mostly asks about a set that
 * the last one made, so the latest few are remembered.
 */
export class SetWords {
  /** Room for a result, which `drafted` takes. */
  readonly draft: Int32Array;
  private readonly sets: RegisterSet[] = new Array<RegisterSet>(REMEMBERED).fill(Registers.none);
  private readonly words: Int32Array[];
  private latest = 0;
  /** Whether the allocation order is that of the ids. */
  private readonly isRising: boolean;

  constructor(
    private readonly machine: Machine,
    private readonly classId: ClassId,
  ) {
    const { firstRegister, endRegister, order } = machine.classes[classId];
    this.draft = wordsFor(endRegister - firstRegister);
    this.words = this.sets.map(() => this.draft.slice());
    this.isRising =
      order.length === endRegister - firstRegister && order.every((id, rank) => id === firstRegister + rank);
  }

  /** Read them before this is asked anything else. */
  wordsOf(set: RegisterSet): Int32Array {
    const { sets, words } = this;
    for (let age = 0; age < REMEMBERED; age++) {
      const entry = (this.latest - age) & (REMEMBERED - 1);
      if (sets[entry] === set) return words[entry];
    }
    const fresh = this.remember(set);
    this.machine.toWords(this.classId, set, fresh);
    return fresh;
  }

  /** The set that `draft` holds. */
  drafted(): RegisterSet {
    const { draft } = this;
    for (let entry = 0; entry < REMEMBERED; entry++) {
      const known = this.words[entry];
      let word = 0;
      while (word < draft.length && known[word] === draft[word]) word++;
      if (word === draft.length) return this.sets[entry];
    }
    const set = this.machine.fromWords(this.classId, draft);
    const words = this.remember(set);
    for (let word = 0; word < draft.length; word++) words[word] = draft[word];
    return set;
  }

  /** The set less the registers in these words. */
  subtract(set: RegisterSet, unwanted: Int32Array): RegisterSet {
    const { draft } = this;
    const words = this.wordsOf(set);
    let lost = 0;
    let left = 0;
    for (let word = 0; word < draft.length; word++) {
      lost |= words[word] & unwanted[word];
      left |= draft[word] = words[word] & ~unwanted[word];
    }
    if (lost === 0) return set;
    return left === 0 ? Registers.none : this.drafted();
  }

  /** Writes the set's registers in allocation order, up to `most` of them, and gives their number. */
  list(set: RegisterSet, listed: Int32Array, most: number): number {
    const { order, firstRegister } = this.machine.classes[this.classId];
    const words = this.wordsOf(set);
    let count = 0;
    if (this.isRising) {
      for (let word = 0; word < words.length; word++) {
        for (let bits = words[word]; bits !== 0 && count < most; bits &= bits - 1) {
          listed[count++] = firstRegister + word * 32 + 31 - Math.clz32(bits & -bits);
        }
      }
      return count;
    }
    for (let rank = 0; rank < order.length && count < most; rank++) {
      const bit = order[rank] - firstRegister;
      if (((words[bit >> 5] >> bit) & 1) !== 0) listed[count++] = order[rank];
    }
    return count;
  }

  private remember(set: RegisterSet): Int32Array {
    this.latest = (this.latest + 1) & (REMEMBERED - 1);
    this.sets[this.latest] = set;
    return this.words[this.latest];
  }
}

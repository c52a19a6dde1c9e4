import { type FrameObjectId, newIntegers, NONE } from '@placement/contracts';
import type { LifetimeMark, MachineFunction } from '@placement/machine-ir';

/** The live sets of all blocks take at most this many words. An object that gets no bit lives throughout. */
const MOST_WORDS = 2 ** 20;

/** Which objects may hold something at the same time: those of which one may be live where the other starts. */
export class Rivals {
  /** By frame object: its bit, or `NONE` if it lives throughout. */
  private readonly bits: Int32Array;
  private readonly words: number;
  /** A row for each bit: what may be live where that object starts. */
  private readonly matrix: Int32Array;

  constructor(
    selected: MachineFunction,
    private readonly objects: readonly FrameObjectId[],
  ) {
    const { problem, frame } = selected;
    const isStarted = new Set<FrameObjectId>();
    frame.lifetimes?.forEach((marks) => marks.forEach(({ object, starts }) => starts && isStarted.add(object)));
    const most = 32 * Math.ceil(MOST_WORDS / problem.blockCount);
    this.bits = newIntegers(frame.sizes.length).fill(NONE);
    let count = 0;
    for (const object of objects) if (count < most && isStarted.has(object)) this.bits[object] = count++;
    this.words = Math.ceil(count / 32);
    this.matrix = newIntegers(count * this.words);
    if (count > 1) this.flow(selected);
  }

  /** By their indices among the objects that it was given. */
  has(oneIndex: number, otherIndex: number): boolean {
    const one = this.bits[this.objects[oneIndex]];
    const other = this.bits[this.objects[otherIndex]];
    return one === NONE || other === NONE || this.isLiveAtStart(one, other) || this.isLiveAtStart(other, one);
  }

  private isLiveAtStart(live: number, starting: number): boolean {
    return (this.matrix[starting * this.words + (live >> 5)] & (1 << live)) !== 0;
  }

  private flow({ problem, frame }: MachineFunction): void {
    const { words } = this;
    const order = problem.flow.reversePostorder;
    const entering = newIntegers(problem.blockCount * words);
    const isStale = newIntegers(problem.blockCount).fill(1);
    const live = newIntegers(words);
    for (let hasGrown = true; hasGrown;) {
      hasGrown = false;
      for (let rank = 0; rank < order.length; rank++) {
        const block = order[rank];
        if (isStale[block] === 0) continue;
        isStale[block] = 0;
        for (let word = 0; word < words; word++) live[word] = entering[block * words + word];
        const marks = frame.lifetimes?.get(block);
        if (marks !== undefined) this.pass(marks, live);
        for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
          const target = problem.targetOf(edge);
          for (let word = 0, at = target * words; word < words; word++, at++) {
            if ((live[word] & ~entering[at]) === 0) continue;
            entering[at] |= live[word];
            isStale[target] = 1;
            hasGrown = true;
          }
        }
      }
    }
  }

  private pass(marks: readonly LifetimeMark[], live: Int32Array): void {
    const { words, matrix } = this;
    for (let index = 0; index < marks.length; index++) {
      const bit = this.bits[marks[index].object];
      if (bit === NONE) continue;
      if (marks[index].starts) {
        for (let word = 0; word < words; word++) matrix[bit * words + word] |= live[word];
        live[bit >> 5] |= 1 << bit;
      } else live[bit >> 5] &= ~(1 << bit);
    }
  }
}

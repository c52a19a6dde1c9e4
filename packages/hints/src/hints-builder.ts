import { doubled, HintKind, Hints, newIntegers, newReals, type ValueId } from '@placement/contracts';

const REPEAT_WINDOW = 8;

enum HintCell {
  Kind,
  Target,
  /** The value's hint before this one. Hint 0 stands for none. */
  Earlier,
  Count,
}

/** Gathers hints in any order. A hint that repeats one of its value's latest few is added to that one's weight. */
export class HintsBuilder {
  private cells: Int32Array;
  private weights: Float64Array;
  private count = 0;
  // By value.
  private readonly latest: Int32Array;
  private readonly counts: Int32Array;

  /** `unwanted` has a bit for each kind to leave out. */
  constructor(
    valueCount: number,
    private readonly unwanted: number,
  ) {
    this.cells = newIntegers((valueCount + 4) * HintCell.Count);
    this.weights = newReals(valueCount + 4);
    this.latest = newIntegers(valueCount);
    this.counts = newIntegers(valueCount);
  }

  countOf(value: ValueId): number {
    return this.counts[value];
  }

  add(value: ValueId, kind: HintKind, target: number, weight: number): void {
    if ((this.unwanted & (1 << kind)) !== 0) return;
    if (this.count + 1 === this.weights.length) this.grow();
    const { cells, weights, latest } = this;
    for (let hint = latest[value], searched = 0; hint !== 0 && searched < REPEAT_WINDOW; searched++) {
      const cell = hint * HintCell.Count;
      if (cells[cell + HintCell.Target] === target && cells[cell + HintCell.Kind] === kind) {
        weights[hint] += weight;
        return;
      }
      hint = cells[cell + HintCell.Earlier];
    }
    const hint = ++this.count;
    cells[hint * HintCell.Count + HintCell.Kind] = kind;
    cells[hint * HintCell.Count + HintCell.Target] = target;
    cells[hint * HintCell.Count + HintCell.Earlier] = latest[value];
    weights[hint] = weight;
    latest[value] = hint;
    this.counts[value]++;
  }

  /** Claims the register that the value would like most, if it has asked for any. */
  claimFavourite(value: ValueId): void {
    const { cells, weights } = this;
    let favourite = 0;
    for (let hint = this.latest[value]; hint !== 0; hint = cells[hint * HintCell.Count + HintCell.Earlier]) {
      const isRegister = cells[hint * HintCell.Count + HintCell.Kind] === HintKind.Register;
      if (isRegister && weights[hint] >= weights[favourite]) favourite = hint;
    }
    if (favourite === 0) return;
    this.add(value, HintKind.Claim, cells[favourite * HintCell.Count + HintCell.Target], weights[favourite]);
  }

  build(): Hints {
    const { cells, weights, latest, count } = this;
    const memory = new ArrayBuffer(count * 16 + (latest.length + 1) * 4);
    const hintWeight = new Float64Array(memory, 0, count);
    const hintKind = new Int32Array(memory, count * 8, count);
    const hintTarget = new Int32Array(memory, count * 12, count);
    const valueHintStart = new Int32Array(memory, count * 16, latest.length + 1);
    for (let value = latest.length - 1, index = count; value >= 0; value--) {
      valueHintStart[value + 1] = index;
      for (let hint = latest[value]; hint !== 0; hint = cells[hint * HintCell.Count + HintCell.Earlier]) {
        hintKind[--index] = cells[hint * HintCell.Count + HintCell.Kind];
        hintTarget[index] = cells[hint * HintCell.Count + HintCell.Target];
        hintWeight[index] = weights[hint];
      }
    }
    return new Hints({ valueHintStart, hintKind, hintTarget, hintWeight });
  }

  private grow(): void {
    const weights = newReals(this.weights.length * 2);
    weights.set(this.weights);
    this.weights = weights;
    this.cells = doubled(this.cells);
  }
}

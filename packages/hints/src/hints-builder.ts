import { HintKind, Hints, NONE, type ValueId, newBytes, newIntegers, newReals } from '@placement/contracts';

/** Gathers hints in any order. A hint that repeats one of its value's latest few is added to that one's weight. */
export class HintsBuilder {
  private readonly kinds: HintKind[] = [];
  private readonly targets: number[] = [];
  private readonly weights: number[] = [];
  private readonly earlier: number[] = [];
  private readonly latest: Int32Array;
  private readonly counts: Int32Array;
  private readonly isWanted = newBytes(HintKind.Rival + 1).fill(1);

  constructor(valueCount: number, without: readonly HintKind[]) {
    this.latest = newIntegers(valueCount).fill(NONE);
    this.counts = newIntegers(valueCount);
    for (const kind of without) this.isWanted[kind] = 0;
  }

  countOf(value: ValueId): number {
    return this.counts[value];
  }

  add(value: ValueId, kind: HintKind, target: number, weight: number): void {
    if (this.isWanted[kind] === 0) return;
    let hint = this.latest[value];
    for (let searched = 0; hint !== NONE && searched < REPEAT_WINDOW; searched++, hint = this.earlier[hint]) {
      if (this.targets[hint] !== target || this.kinds[hint] !== kind) continue;
      this.weights[hint] += weight;
      return;
    }
    this.earlier.push(this.latest[value]);
    this.latest[value] = this.kinds.length;
    this.kinds.push(kind);
    this.targets.push(target);
    this.weights.push(weight);
    this.counts[value]++;
  }

  /** Claims the register that the value would like most, if it has asked for any. */
  claimFavourite(value: ValueId): void {
    let favourite = NONE;
    for (let hint = this.latest[value]; hint !== NONE; hint = this.earlier[hint]) {
      if (this.kinds[hint] !== HintKind.Register) continue;
      if (favourite === NONE || this.weights[hint] >= this.weights[favourite]) favourite = hint;
    }
    if (favourite !== NONE) this.add(value, HintKind.Claim, this.targets[favourite], this.weights[favourite]);
  }

  build(): Hints {
    const { latest, kinds } = this;
    const valueHintStart = newIntegers(latest.length + 1);
    const hintKind = newIntegers(kinds.length);
    const hintTarget = newIntegers(kinds.length);
    const hintWeight = newReals(kinds.length);
    for (let value = 0; value < latest.length; value++) {
      let index = (valueHintStart[value + 1] = valueHintStart[value] + this.counts[value]);
      for (let hint = latest[value]; hint !== NONE; hint = this.earlier[hint]) {
        hintKind[--index] = kinds[hint];
        hintTarget[index] = this.targets[hint];
        hintWeight[index] = this.weights[hint];
      }
    }
    return new Hints({ valueHintStart, hintKind, hintTarget, hintWeight });
  }
}

const REPEAT_WINDOW = 8;

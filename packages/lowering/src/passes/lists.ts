import { newIntegers } from '@placement/contracts';

/** Where a walk of a list ends. */
export const END = 0;

/** Many lists of integers, linked through one array. A walk meets the newest entry first. */
export class Lists {
  private readonly heads: Int32Array;
  /** Each entry's value, and the entry after it. */
  private readonly entries = [END, END];

  constructor(listCount: number) {
    this.heads = newIntegers(listCount);
  }

  add(list: number, value: number): void {
    this.heads[list] = this.entries.push(value, this.heads[list]) - 2;
  }

  /** Unless it is the newest already. */
  addOnce(list: number, value: number): void {
    if (!this.startsWith(list, value)) this.add(list, value);
  }

  startsWith(list: number, value: number): boolean {
    return this.heads[list] !== END && this.entries[this.heads[list]] === value;
  }

  first(list: number): number {
    return this.heads[list];
  }

  next(entry: number): number {
    return this.entries[entry + 1];
  }

  valueAt(entry: number): number {
    return this.entries[entry];
  }

  toArray(list: number): number[] {
    const values: number[] = [];
    for (let entry = this.first(list); entry !== END; entry = this.next(entry)) values.push(this.valueAt(entry));
    return values;
  }
}

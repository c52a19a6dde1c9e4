import { newIntegers, NONE } from '@placement/contracts';
import type { Name } from './scanner.js';

/** A map from names to integers, which is an array for the numbers below a bound. A missing name gives `NONE`. */
export class NameTable {
  /** Each is stored less `NONE`, so that the array's first zeros say "missing". */
  private readonly numbered: Int32Array;
  private others: Map<Name, number> | undefined = undefined;

  constructor(bound: number) {
    this.numbered = newIntegers(bound);
  }

  get(name: Name): number {
    if (typeof name === 'number' && name >= 0 && name < this.numbered.length) return this.numbered[name] + NONE;
    return this.others?.get(name) ?? NONE;
  }

  set(name: Name, entry: number): void {
    if (typeof name === 'number' && name >= 0 && name < this.numbered.length) this.numbered[name] = entry - NONE;
    else (this.others ??= new Map()).set(name, entry);
  }
}

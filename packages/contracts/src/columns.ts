import { ContractError } from './errors.js';
import { newIntegers } from './slabs.js';

/** Gives the first thing that is wrong, if anything is. */
export type Fault = string | undefined;

export function requireFit(contract: string, fault: Fault): void {
  if (fault !== undefined) throw new ContractError(`invalid ${contract}: ${fault}`);
}

/** For a constructor, which counts its columns before any schema has seen them. */
export function lengthOf(contract: string, name: string, column: ArrayLike<number> | undefined): number {
  if (column?.length === undefined) throw new ContractError(`invalid ${contract}: the column \`${name}\` is missing`);
  return column.length;
}

export function lengthFault(name: string, column: ArrayLike<number>, length: number): Fault {
  return column.length === length ? undefined : `${name} has ${column.length} entries, but needs ${length}`;
}

/** A start column cuts another into runs: run `i` is from `starts[i]` up to `starts[i + 1]`. */
export function startsFault(name: string, starts: Int32Array, total: number): Fault {
  if (starts[0] !== 0 || starts[starts.length - 1] !== total) return `${name} must run from 0 to ${total}`;
  for (let index = 1, before = 0, { length } = starts; index < length; index++) {
    const start = starts[index];
    if (start < before) return `${name}[${index}] is less than the entry before it`;
    before = start;
  }
  return undefined;
}

export function boundsFault(name: string, column: Int32Array, least: number, end: number): Fault {
  // As 32-bit integers they are compared without a conversion.
  const low = least | 0;
  const high = (end - 1) | 0;
  for (let index = 0, { length } = column; index < length; index++) {
    const entry = column[index];
    if (entry < low || entry > high) return `${name}[${index}] is ${entry}, outside ${least} to ${end - 1}`;
  }
  return undefined;
}

export function magnitudeFault(name: string, column: Float64Array): Fault {
  for (let index = 0; index < column.length; index++) {
    if (!(column[index] >= 0 && column[index] < Infinity)) return `${name}[${index}] must be finite and not negative`;
  }
  return undefined;
}

export const INT32_END = 2 ** 31;

/**
 * Makes a column of the numbers. It throws for one that is no 32-bit integer, where a typed array would wrap in
 * silence.
 */
export function toIntegers(entries: readonly number[]): Int32Array {
  const column = newIntegers(entries.length);
  for (let index = 0; index < entries.length; index++) {
    column[index] = entries[index];
    if (column[index] !== entries[index]) throw new ContractError(`${entries[index]} is not a 32-bit integer`);
  }
  return column;
}

/** Items sorted by a key: those of key `k` are `items[start[k]]` up to `items[start[k + 1]]`, in rising order. */
export interface Groups {
  readonly start: Int32Array;
  readonly items: Int32Array;
}

/** Groups the indices of `keys` by their entries, in linear time. A negative key is left out. */
export function groupBy(keys: ArrayLike<number>, keyCount: number): Groups {
  const start = newIntegers(keyCount + 1);
  const items = newIntegers(countKeys(keys, start));
  fillGroups(keys, start, items);
  return { start, items };
}

/** The first half of `groupBy`: it leaves in `start` where each group ends, and gives the number of items. */
export function countKeys(keys: ArrayLike<number>, start: Int32Array): number {
  for (let item = 0, { length } = keys; item < length; item++) {
    const key = keys[item];
    if (key >= 0) start[key]++;
  }
  let total = 0;
  for (let key = 0, { length } = start; key < length; key++) start[key] = total = (total + start[key]) | 0;
  return total;
}

export function fillGroups(keys: ArrayLike<number>, start: Int32Array, items: Int32Array): void {
  for (let item = keys.length - 1; item >= 0; item--) {
    const key = keys[item];
    if (key >= 0) items[--start[key]] = item;
  }
}

/** Fills a column of zeros with the run that holds each entry of one that `starts` cuts into runs. */
export function fillOwners(starts: Int32Array, owners: Int32Array): void {
  const { length } = owners;
  // Marks and a running sum, since a loop over each run would mispredict its end.
  for (let run = 1; starts[run] < length; run++) owners[starts[run]]++;
  for (let entry = 0, run = 0; entry < length; entry++) owners[entry] = run = (run + owners[entry]) | 0;
}

/** The first index from `low` up to `high` whose entry exceeds `key`, or `high`. The entries must be sorted. */
export function firstAbove(column: ArrayLike<number>, low: number, high: number, key: number): number {
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (column[middle] > key) high = middle;
    else low = middle + 1;
  }
  return low;
}

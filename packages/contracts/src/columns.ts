import * as z from 'zod';
import { ContractError } from './errors.js';
import { newIntegers } from './slabs.js';

export const integerColumn = z.instanceof(Int32Array) as z.ZodType<Int32Array, Int32Array>;
export const realColumn = z.instanceof(Float64Array) as z.ZodType<Float64Array, Float64Array>;
export const nameList = z.custom<readonly string[]>(
  (list) => Array.isArray(list) && list.every((entry) => typeof entry === 'string'),
);

/** Gives the first thing that is wrong, if anything is. */
export type Fault = string | undefined;

/**
 * Makes a zod check of a function that looks for a fault. `superRefine` would do, but on each call it makes a closure
 * that V8 puts in its old space, and that keeps the data alive until a full collection.
 */
export function refinement<Data>(findFault: (data: Data) => Fault): (payload: z.core.ParsePayload<Data>) => void {
  return ({ value, issues }) => {
    const message = findFault(value);
    if (message !== undefined) issues.push({ code: 'custom', message, input: value });
  };
}

/** Under a check, zod's compiled code builds a copy of the object, key by key. So the quick test takes the two apart. */
const refinedParts = new WeakMap<z.ZodType, { shape: z.ZodType; findFault: (data: never) => Fault }>();

/** The schema of columns that have this shape and no fault. The shape must neither change its data nor give defaults. */
export function refined<Shape extends z.ZodType>(shape: Shape, findFault: (data: z.output<Shape>) => Fault): Shape {
  const schema = shape.check(refinement(findFault));
  refinedParts.set(schema, { shape, findFault });
  return schema;
}

/** An unknown key comes first, since a field that is missing is most often misspelt. */
export function describeIssue({ issues }: z.ZodError): string {
  const { path, message } = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  return path.length === 0 ? message : `${path.join('.')}: ${message}`;
}

/** Left to itself, zod generates code for each object's schema, which pays only after many uses. */
const INTERPRETED = { jitless: true };
const USES_BEFORE_COMPILING = 20;

const usage = new WeakMap<z.ZodType, { uses: number; compiled?: z.ZodType }>();

/** Counts a use, and gives nothing until there have been enough. */
function compiledOnceHot<Data>(schema: z.ZodType<Data>): z.ZodType<Data> | undefined {
  let used = usage.get(schema);
  if (used === undefined) usage.set(schema, (used = { uses: 0, compiled: undefined }));
  return used.uses++ < USES_BEFORE_COMPILING ? undefined : ((used.compiled ??= z.compile(schema)) as z.ZodType<Data>);
}

export function parseContract<Data>(contract: string, schema: z.ZodType<Data>, data: unknown): Data {
  const result = (compiledOnceHot(schema) ?? schema).safeParse(data, INTERPRETED);
  if (!result.success) throw new ContractError(`invalid ${contract}: ${describeIssue(result.error)}`);
  return result.data;
}

/** The quick test for what is checked again for each function. It builds no copy and no report. */
export function conforms(schema: z.ZodType, data: unknown): boolean {
  const parts = refinedParts.get(schema);
  const shape = parts?.shape ?? schema;
  const compiled = compiledOnceHot(shape);
  const hasShape = compiled === undefined ? z.validate(shape, data, INTERPRETED) : z.validate(compiled, data);
  return hasShape && parts?.findFault(data as never) === undefined;
}

export function checkContract<Data>(contract: string, schema: z.ZodType, data: Data): Data {
  if (!conforms(schema, data)) parseContract(contract, schema, data);
  return data;
}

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

/** A typed array would wrap in silence. */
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

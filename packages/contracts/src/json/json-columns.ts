import * as z from 'zod/mini';
import { integerColumn, optionalColumn, realColumn } from '../schema-check.js';

/** One plain loop a column, since a schema for each entry is many times slower. */
function plainColumn(what: string, fits: (entry: number) => boolean, type: new (entries: number[]) => object) {
  const numbers = z.custom<number[]>(Array.isArray, 'expected an array').check(({ value: entries, issues }) => {
    for (let index = 0; index < entries.length; index++) {
      if (typeof entries[index] === 'number' && fits(entries[index])) continue;
      issues.push({ code: 'custom', path: [index], message: `expected ${what}`, input: entries });
      return;
    }
  });
  const toColumn = z.transform((entries: number[]) => new type(entries));
  return z.pipe(numbers, toColumn);
}

// A typed array would wrap or round in silence.
const integers = plainColumn('a 32-bit integer', (entry) => (entry | 0) === entry, Int32Array);
const reals = plainColumn('a finite number', Number.isFinite, Float64Array);

/** The schema that reads a contract's fields with each typed array as a plain one. */
export function fromPlainColumns<Schema extends z.ZodMiniObject>(schema: Schema): z.ZodMiniType<z.output<Schema>> {
  const fields = Object.entries(schema.shape).map(([name, field]): [string, z.ZodMiniType] => {
    if (field === integerColumn) return [name, integers];
    if (field === optionalColumn) return [name, z.optional(integers)];
    return [name, field === realColumn ? reals : z.unknown()];
  });
  const plain: z.ZodMiniType = z.strictObject(Object.fromEntries(fields));
  return z.pipe(plain, schema);
}

export function toPlainColumns(data: object): Record<string, unknown> {
  const plain = (field: unknown): unknown =>
    field instanceof Int32Array || field instanceof Float64Array ? Array.from(field) : field;
  const present = Object.entries(data).filter(([, field]) => field !== undefined);
  return Object.fromEntries(present.map(([name, field]) => [name, plain(field)]));
}

import * as z from 'zod';
import { integerColumn, realColumn } from '../columns.js';

/** One plain loop a column, since a schema for each entry is many times slower. */
function numbers(what: string, fits: (entry: number) => boolean): z.ZodType<number[]> {
  return z.custom<number[]>(Array.isArray, 'expected an array').superRefine((entries, context) => {
    for (let index = 0; index < entries.length; index++) {
      if (typeof entries[index] === 'number' && fits(entries[index])) continue;
      return context.addIssue({ code: 'custom', path: [index], message: `expected ${what}` });
    }
  });
}

// A typed array would wrap or round in silence.
const integers = numbers('a 32-bit integer', (entry) => (entry | 0) === entry).transform((all) => new Int32Array(all));
const reals = numbers('a finite number', Number.isFinite).transform((all) => new Float64Array(all));

/** The schema that reads a contract's fields with each typed array as a plain one. */
export function fromPlainColumns<Schema extends z.ZodObject>(schema: Schema): z.ZodType<z.output<Schema>> {
  const fields = Object.entries(schema.shape).map(([name, field]): [string, z.ZodType] => {
    if (field === integerColumn) return [name, integers];
    if (field instanceof z.ZodOptional) return [name, integers.optional()];
    return [name, field === realColumn ? reals : z.unknown()];
  });
  const plain: z.ZodType = z.strictObject(Object.fromEntries(fields));
  return plain.pipe(schema);
}

export function toPlainColumns(data: object): Record<string, unknown> {
  const plain = (field: unknown): unknown =>
    field instanceof Int32Array || field instanceof Float64Array ? Array.from(field) : field;
  const present = Object.entries(data).filter(([, field]) => field !== undefined);
  return Object.fromEntries(present.map(([name, field]) => [name, plain(field)]));
}

/** The shape of debug information. Its objects are strict, since `.pir` spells their keys out. */
import * as z from 'zod';
import { LANGUAGES } from '../debug/debug-info.js';
import { ENCODINGS, POINTERS, QUALIFIERS } from '../debug/debug-types.js';
import type { Operand } from '../operands.js';

/** Made when first needed, so that a module with no debug information does not pay for them. */
export function debugSchemas(operand: z.ZodType<Operand>) {
  const count = z.int().min(0);
  const id = count;
  const name = z.string();
  const type = id.optional();
  const flag = z.boolean().optional();
  const declared = { name, file: id, line: count };
  const dimension = z.strictObject({ lowerBound: z.int(), count: count.optional(), countVariable: id.optional() });
  const member = z.strictObject({ name, type: id, bitOffset: count, bits: count.min(1).optional() });
  const enumerators = z.array(z.strictObject({ name, value: z.bigint() }));
  const piece = z.strictObject({ bitOffset: count, bits: count.min(1) });
  const subject = { variable: id, inlinedAt: id.optional(), piece: piece.optional() };
  const value = z.strictObject({ kind: z.literal('value'), value: operand, addend: z.int() });
  const memory = z.strictObject({ kind: z.literal('memory'), address: operand, offsets: z.array(z.int()).min(1) });
  const nothing = z.strictObject({ kind: z.literal('nothing') });

  return {
    unit: z.strictObject({ language: z.enum(LANGUAGES), producer: name, directory: name }),
    file: name.min(1),
    type: z.discriminatedUnion('kind', [
      z.strictObject({ kind: z.literal('base'), name, bytes: count.min(1), encoding: z.enum(ENCODINGS) }),
      z.strictObject({ kind: z.enum([...POINTERS, ...QUALIFIERS]), type }),
      z.strictObject({ kind: z.literal('typedef'), name, type }),
      z.strictObject({ kind: z.enum(['array', 'vector']), type: id, dimensions: z.array(dimension) }),
      z.strictObject({
        kind: z.enum(['struct', 'union']),
        name,
        bytes: count.optional(),
        members: z.array(member),
        byReference: flag,
        methods: z.array(z.strictObject({ name, type: id })).optional(),
      }),
      z.strictObject({ kind: z.literal('enum'), name, bytes: count.optional(), type, enumerators }),
      z.strictObject({ kind: z.literal('function'), type, parameters: z.array(id), variadic: z.boolean() }),
    ]),
    scope: z.discriminatedUnion('kind', [
      z.strictObject({
        kind: z.literal('subprogram'),
        ...declared,
        type,
        external: z.boolean(),
        prototyped: flag,
        callable: flag,
      }),
      z.strictObject({ kind: z.literal('block'), parent: id }),
    ]),
    location: z.strictObject({ file: id, line: count, column: count, scope: id, inlinedAt: id.optional() }),
    variable: z.strictObject({
      ...declared,
      type: id,
      scope: id,
      parameter: count.min(1).optional(),
      artificial: flag,
    }),
    global: z.strictObject({
      ...declared,
      type: id,
      external: z.boolean(),
      scope: id.optional(),
      symbol: name.optional(),
      constant: z.bigint().optional(),
    }),
    mark: z.strictObject({ position: z.int(), location: z.union([z.undefined(), id]) }),
    home: z.strictObject({ ...subject, place: z.discriminatedUnion('kind', [value, memory]) }),
    binding: z.strictObject({
      ...subject,
      block: id,
      index: count,
      place: z.discriminatedUnion('kind', [value, memory, nothing]),
    }),
  };
}

export type DebugSchemas = ReturnType<typeof debugSchemas>;

export function debugInfoSchema({ unit, file, type, scope, location, variable, global }: DebugSchemas) {
  return unit.extend({
    files: z.array(file).min(1),
    types: z.array(type),
    scopes: z.array(scope),
    locations: z.array(location),
    variables: z.array(variable),
    globals: z.array(global),
  });
}

export function functionDebugInfoSchema({ mark, home, binding }: DebugSchemas) {
  const subprogram = z.int().min(0);
  return z.strictObject({ subprogram, marks: z.array(mark), homes: z.array(home), bindings: z.array(binding) });
}

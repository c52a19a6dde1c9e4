import * as z from 'zod';
import type * as mini from 'zod/mini';
import { integerColumn, realColumn } from './schema-check.js';

type Core = z.core.SomeType;

/** What a schema of `zod/mini` is in the full zod. */
export type Full<Schema extends z.core.SomeType> =
  Schema extends mini.ZodMiniObject<infer Shape, infer Config>
    ? z.ZodObject<{ [Key in keyof Shape]: Full<Shape[Key]> }, Config>
    : Schema extends mini.ZodMiniArray<infer Element>
      ? z.ZodArray<Full<Element>>
      : Schema extends mini.ZodMiniOptional<infer Inner>
        ? z.ZodOptional<Full<Inner>>
        : Schema extends mini.ZodMiniDefault<infer Inner>
          ? z.ZodDefault<Full<Inner>>
          : z.ZodType<z.output<Schema>, z.input<Schema>>;

/** The same schema with the methods of the full zod, at each depth. Both flavours are made from one kind of definition. */
export function inFull<Schema extends Core>(schema: Schema): Full<Schema> {
  return convert(schema) as Full<Schema>;
}

function convert(schema: Core): z.ZodType {
  // The definition of an `instanceof` lacks its message.
  if (schema === integerColumn) return z.instanceof(Int32Array);
  if (schema === realColumn) return z.instanceof(Float64Array);
  const { def } = (schema as z.core.$ZodTypes)._zod;
  switch (def.type) {
    case 'object': {
      const shape = Object.fromEntries(Object.entries<Core>(def.shape).map(([key, field]) => [key, convert(field)]));
      return new z.ZodObject({ ...def, shape, catchall: def.catchall && convert(def.catchall) });
    }
    case 'array':
      return new z.ZodArray({ ...def, element: convert(def.element) });
    case 'optional':
      return convert(def.innerType).optional();
    case 'default':
      return convert(def.innerType).default(def.defaultValue);
    case 'number':
      return 'format' in def ? new z.ZodNumberFormat(def as z.core.$ZodNumberFormatDef) : new z.ZodNumber(def);
    case 'string':
      return new z.ZodString(def);
    case 'boolean':
      return new z.ZodBoolean(def);
    case 'literal':
      return new z.ZodLiteral(def);
    case 'custom':
      return new z.ZodCustom(def);
    case 'never':
      return z.never();
    case 'unknown':
      return z.unknown();
    default:
      throw new Error(`a schema of type \`${def.type}\` has no full form yet`);
  }
}

import * as z from 'zod';
import type { ZodMiniObject } from 'zod/mini';
import { integerColumn, nameList, optionalColumn, realColumn } from '../schema-check.js';

/** The JSON Schema of a contract's stored form. It gives the shape; how the columns must agree is beyond it. */
export function jsonSchemaOf(contract: string, version: number, data: ZodMiniObject): object {
  const fields = Object.entries(data.shape).map(([name, field]) => [name, plainForm(field)]);
  const envelope = z.strictObject({
    $schema: z.string().optional(),
    contract: z.literal(contract),
    version: z.literal(version),
    data: z.strictObject(Object.fromEntries(fields)),
  });
  return z.toJSONSchema(envelope.meta({ title: contract }), { io: 'input' });
}

function plainForm(field: z.core.$ZodType): z.core.$ZodType {
  if (field === integerColumn) return z.array(z.int32());
  if (field === optionalColumn) return z.array(z.int32()).optional();
  if (field === realColumn) return z.array(z.number());
  return field === nameList ? z.array(z.string()) : field;
}

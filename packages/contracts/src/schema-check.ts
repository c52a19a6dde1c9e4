/**
 * How the contracts use zod. Their schemas are written in `zod/mini`, of which a bundler keeps only what is used, and
 * which generates no code, so a page needs no `unsafe-eval`.
 */
import * as z from 'zod/mini';
import { en } from 'zod/locales';
import { type Fault, requireFit } from './columns.js';
import { ContractError } from './errors.js';

export const integerColumn = z.instanceof(Int32Array) as z.ZodMiniType<Int32Array, Int32Array>;
export const optionalColumn = z.optional(integerColumn);
export const realColumn = z.instanceof(Float64Array) as z.ZodMiniType<Float64Array, Float64Array>;
export const nameList = z.custom<readonly string[]>(
  (list) => Array.isArray(list) && list.every((entry) => typeof entry === 'string'),
);

/** The schemas of an object's fields. The compiler then sees that the type and its schema have the same ones. */
export type ShapeOf<Data> = { [Key in keyof Required<Data>]: z.ZodMiniType<Data[Key]> };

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

/** `zod/mini` has no messages of its own, and its global settings are the user's. */
const IN_ENGLISH = { error: en().localeError };

/** An unknown key comes first, since a field that is missing is most often misspelt. */
function describeIssue({ issues }: z.core.$ZodError): string {
  const { path, message } = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  return path.length === 0 ? message : `${path.join('.')}: ${message}`;
}

export function parseContract<Data>(contract: string, schema: z.ZodMiniType<Data>, data: unknown): Data {
  const result = schema.safeParse(data, IN_ENGLISH);
  if (!result.success) throw new ContractError(`invalid ${contract}: ${describeIssue(result.error)}`);
  return result.data;
}

/** The schema of columns that have a shape and no fault. The shape must neither change its data nor give defaults. */
export class ColumnsCheck<Schema extends z.ZodMiniObject> {
  readonly schema: Schema;

  constructor(
    columns: Schema,
    private readonly findFault: (data: z.output<Schema>) => Fault,
  ) {
    this.schema = columns.check(refinement(findFault));
  }

  /** It runs for each function, so it makes no copy of columns that are in shape. */
  faultOf(data: z.output<Schema>): Fault {
    if (isInShape(data, this.schema.shape)) return this.findFault(data);
    const { error } = this.schema.safeParse(data, IN_ENGLISH);
    return error && describeIssue(error);
  }

  require(contract: string, data: z.output<Schema>): z.output<Schema> {
    requireFit(contract, this.faultOf(data));
    return data;
  }
}

function isInShape(data: Record<string, unknown>, shape: z.core.$ZodShape): boolean {
  if (typeof data !== 'object' || data === null) return false;
  for (const key in data) if (!Object.hasOwn(shape, key)) return false;
  for (const key in shape) {
    const field = shape[key];
    const column = data[key];
    if (column instanceof Int32Array && (field === integerColumn || field === optionalColumn)) continue;
    if (field === realColumn ? column instanceof Float64Array : field === optionalColumn && column === undefined)
      continue;
    if (!z.validate(field, column)) return false;
  }
  return true;
}

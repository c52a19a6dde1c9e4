import * as z from 'zod';
import { LazySchema } from './lazy-schema.js';

/** For each kind, what makes the schemas of its other fields. */
type Variants = Record<string, () => z.ZodRawShape>;

type Member<Union extends Variants> = {
  [Kind in keyof Union]: { kind: Kind } & z.output<z.ZodObject<ReturnType<Union[Kind]>>>;
}[keyof Union];

/** The look-up of the variant has already checked it. */
const ANY_KIND = z.unknown();

/** Says whether an object is one of the variants. */
export function testOnKind(variants: Variants): (value: unknown) => boolean {
  const byKind = new Map<unknown, LazySchema>();
  for (const [kind, fields] of Object.entries(variants))
    byKind.set(kind, new LazySchema(() => z.strictObject({ kind: ANY_KIND, ...fields() })));
  return (value) => {
    if (typeof value !== 'object' || value === null) return false;
    return byKind.get((value as { kind?: unknown }).kind)?.accepts(value) === true;
  };
}

/**
 * Accepts what a `z.discriminatedUnion` on `kind` does, but treats each variant on its own. Compiled as a whole, the
 * module's schema is one function that is slow to make and sees too many shapes to be optimised. It says only yes or no:
 * `firstIssue` finds out more.
 */
export function unionOnKind<Union extends Variants>(variants: Union) {
  return z.custom<Member<Union>>(testOnKind(variants), { params: { inFull: inFullOnKind(variants) } });
}

/** Makes the schema that says what is wrong with an object that `testOnKind` refuses. */
export function inFullOnKind(variants: Variants): () => z.ZodType {
  return () => {
    const [first, ...rest] = Object.entries(variants).map(([kind, fields]) => ofKind(kind, fields()));
    return z.discriminatedUnion('kind', [first, ...rest]);
  };
}

/** Accepts what the schema does, but is compiled on its own, which keeps the code of those that hold it small. */
export function apart<Schema extends z.ZodType>(make: () => Schema) {
  const schema = new LazySchema(make);
  return z.custom<z.output<Schema>>((value) => schema.accepts(value), { params: { inFull: make } });
}

/** Accepts what a union with `undefined` does, whose compiled code would make a closure for each option. */
export function orNothing<Schema extends z.ZodType>(make: () => Schema) {
  const schema = new LazySchema(make);
  return z.custom<z.output<Schema> | undefined>((value) => value === undefined || schema.accepts(value), {
    params: { inFull: make },
  });
}

export function ofKind<Kind extends string, Fields extends z.ZodRawShape>(kind: Kind, fields: Fields) {
  return z.strictObject({ kind: z.literal(kind), ...fields });
}

import * as z from 'zod';

/** For each kind, what makes the schemas of its other fields. */
type Variants = Record<string, () => z.ZodRawShape>;

type Member<Union extends Variants> = {
  [Kind in keyof Union]: { kind: Kind } & z.output<z.ZodObject<ReturnType<Union[Kind]>>>;
}[keyof Union];

/** Compiling a schema costs about as much as interpreting it for this many objects. */
const WORTH_COMPILING = 32;

/** Its schema is made when the kind is first met, and compiled when that has come to pay. */
class Variant {
  compiled: z.ZodType | undefined = undefined;
  private schema: z.ZodType | undefined = undefined;
  private objectsMet = 0;

  constructor(private readonly fields: () => z.ZodRawShape) {}

  acceptsSlowly(value: object): boolean {
    this.schema ??= z.object(this.fields());
    for (const field of Object.values(value)) if (Array.isArray(field)) this.objectsMet += field.length;
    if (++this.objectsMet < WORTH_COMPILING) return z.validate(this.schema, value, { jitless: true });
    this.compiled = z.compile(this.schema);
    return z.validate(this.compiled, value);
  }
}

/** Says whether an object is one of the variants. */
export function testOnKind(variants: Variants): (value: unknown) => boolean {
  const byKind = new Map<unknown, Variant>(
    Object.entries(variants).map(([kind, fields]) => [kind, new Variant(fields)]),
  );
  return (value) => {
    if (typeof value !== 'object' || value === null) return false;
    const variant = byKind.get((value as { kind?: unknown }).kind);
    if (variant === undefined) return false;
    return variant.compiled === undefined ? variant.acceptsSlowly(value) : z.validate(variant.compiled, value);
  };
}

/**
 * Accepts what a `z.discriminatedUnion` on `kind` does, but treats each variant on its own. Compiled as a whole, the
 * module's schema is one function that is slow to make and sees too many shapes to be optimised. It says only yes or no:
 * `firstIssue` finds out more.
 */
export function unionOnKind<Union extends Variants>(variants: Union) {
  const union = () => {
    const [first, ...rest] = Object.entries(variants).map(([kind, fields]) => ofKind(kind, fields()));
    return z.discriminatedUnion('kind', [first, ...rest]);
  };
  return z.custom<Member<Union>>(testOnKind(variants), { params: { union } });
}

export function ofKind<Kind extends string, Fields extends z.ZodRawShape>(kind: Kind, fields: Fields) {
  return z.object({ kind: z.literal(kind), ...fields });
}

/** The first thing wrong with a value that the schema refuses, followed down through each `unionOnKind`. */
export function firstIssue(schema: z.ZodType, value: unknown): { path: PropertyKey[]; message: string } {
  const issue = schema.safeParse(value, { reportInput: true }).error?.issues.at(0);
  if (issue?.code !== 'custom' || issue.params === undefined) return issue ?? { path: [], message: 'invalid input' };
  const inner = firstIssue(issue.params.union(), issue.input);
  return { path: [...issue.path, ...inner.path], message: inner.message };
}

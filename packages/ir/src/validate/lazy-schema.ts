import * as z from 'zod';

/** Compiling a schema costs about as much as interpreting it for this many objects. */
const WORTH_COMPILING = 16;

/** An object's schema that is made when it is first needed, and compiled when that has come to pay. */
export class LazySchema {
  private interpreted: z.ZodType | undefined = undefined;
  private compiled: z.ZodType | undefined = undefined;
  private objectsMet = 0;

  constructor(private readonly make: () => z.ZodType) {}

  accepts(value: unknown): boolean {
    return this.compiled === undefined ? this.acceptsAtFirst(value) : z.validate(this.compiled, value);
  }

  private acceptsAtFirst(value: unknown): boolean {
    this.interpreted ??= this.make();
    for (const field of Object.values(value ?? {})) if (Array.isArray(field)) this.objectsMet += field.length;
    if (++this.objectsMet < WORTH_COMPILING) return z.validate(this.interpreted, value, { jitless: true });
    this.compiled = z.compile(this.interpreted);
    return z.validate(this.compiled, value);
  }
}

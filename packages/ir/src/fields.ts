/** Closes the small objects that the back end's functions take. A schema for each would slow every start. */

const KINDS = {
  array: 'an array',
  bigint: 'a bigint',
  boolean: 'true or false',
  function: 'a function',
  integer: 'a whole number',
  number: 'a fraction',
  object: 'an object',
  string: 'a string',
} as const;

/** The kinds of value that a field may have. `undefined` among them makes it optional. */
export type FieldKinds = readonly (keyof typeof KINDS | 'undefined')[];

/** It has each key of the type, so the two can't drift apart. */
export type Fields<Shape> = { readonly [Key in keyof Required<Shape>]: FieldKinds };

export function optional(...kinds: FieldKinds): FieldKinds {
  return [...kinds, 'undefined'];
}

/** Refuses an unknown key, a missing one and a value of the wrong kind, by name. By default with a `RangeError`. */
export function checkFields(
  subject: string,
  given: unknown,
  fields: Readonly<Record<string, FieldKinds>>,
  fail: (reason: string) => never = throwRangeError,
): void {
  if (!isRecord(given)) return fail(`${subject} must be an object, not ${describeValue(given)}`);
  const record = given as Readonly<Record<string, unknown>>;
  for (const key in record) {
    if (Object.hasOwn(fields, key)) continue;
    fail(`the key \`${key}\` is unknown in ${subject}; choose from ${Object.keys(fields).join(', ')}`);
  }
  for (const key in fields) {
    const value = record[key];
    const kinds: readonly string[] = fields[key];
    if (kinds.includes(kindOf(value))) continue;
    const wanted = fields[key].flatMap((kind) => (kind === 'undefined' ? [] : KINDS[kind])).join(' or ');
    fail(`\`${key}\` in ${subject} must be ${wanted}, not ${describeValue(value)}`);
  }
}

/** A `Map` has no keys to refuse, but what it holds would be lost. */
export function isRecord(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !(Symbol.iterator in value);
}

/** For a message about a wrong argument. */
export function describeValue(value: unknown): string {
  if (typeof value === 'string') return `the string ${JSON.stringify(value)}`;
  if (typeof value === 'function') return KINDS.function;
  if (typeof value !== 'object' || value === null) return String(value);
  return Array.isArray(value) ? KINDS.array : isRecord(value) ? KINDS.object : `a ${value.constructor.name}`;
}

function kindOf(value: unknown): string {
  if (typeof value === 'number') return Number.isSafeInteger(value) ? 'integer' : 'number';
  if (typeof value !== 'object') return typeof value;
  return value === null ? 'null' : Array.isArray(value) ? 'array' : 'object';
}

function throwRangeError(reason: string): never {
  throw new RangeError(reason);
}

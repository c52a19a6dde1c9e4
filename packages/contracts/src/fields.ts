/**
 * The closed list of an object's fields, so that none is dropped in silence. It is for options, which are checked on
 * each call: unlike a schema, it costs next to nothing to make or to use.
 */
import { type Fault, requireFit } from './columns.js';

/** What `Fields` can require of a field's value. */
export type Kind = 'array' | 'bigint' | 'boolean' | 'function' | 'integer' | 'number' | 'object' | 'string';

/** The kinds of value that a field may have. `undefined` among them makes it optional. */
export type KindList = readonly (Kind | 'undefined')[];

/** Each key of an interface, with the kinds of value that it takes. The compiler sees that none is left out. */
export type FieldKinds<Shape> = { readonly [Key in keyof Shape]-?: Kind | readonly Kind[] };

/** Unknown keys come first, since a field that is missing is most often misspelt. One that is `undefined` is absent. */
export function fieldFault(data: unknown, kindsOf: Readonly<Record<string, KindList>>): Fault {
  if (!isRecord(data)) return `expected an object, but found ${describeKind(data)}`;
  const fields = data as Readonly<Record<string, unknown>>;
  for (const key in fields) if (!Object.hasOwn(kindsOf, key)) return unknownKey(key, Object.keys(kindsOf));
  for (const key in kindsOf) {
    const value = fields[key];
    const kinds: readonly string[] = kindsOf[key];
    if (kinds.includes(kindOf(value)) || (kinds.includes('integer') && Number.isSafeInteger(value))) continue;
    if (value === undefined) return `\`${key}\` is missing`;
    const wanted = kinds.filter((kind) => kind !== 'undefined').map(withArticle);
    const found = typeof value === 'number' && kinds.includes('integer') ? value : describeKind(value);
    return `\`${key}\` must be ${wanted.join(' or ')}, but is ${found}`;
  }
  return undefined;
}

/**
 * Checks an object of options, and refuses an unknown key or a value of the wrong kind by name. Each field is optional,
 * but for those that are named.
 */
export class Fields<Shape> {
  private readonly kinds: Record<string, KindList> = {};

  constructor(kinds: FieldKinds<Shape>, required: readonly (keyof Shape & string)[] = []) {
    for (const [key, kind] of Object.entries<Kind | readonly Kind[]>(kinds)) {
      this.kinds[key] = required.some((name) => name === key) ? [kind].flat() : [kind, 'undefined' as const].flat();
    }
  }

  get keys(): string[] {
    return Object.keys(this.kinds);
  }

  /** Throws a `ContractError`, in which `what` names the object. */
  check(what: string, data: Shape): void {
    requireFit(what, this.faultOf(data));
  }

  /** What `check` would throw about, or nothing. */
  faultOf(data: unknown): string | undefined {
    return fieldFault(data, this.kinds);
  }

  unknownKey(key: string): string {
    return unknownKey(key, this.keys);
  }
}

/** A `Map` or a promise has no keys to refuse, but what it holds would be lost. */
export function isRecord(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !(Symbol.iterator in value || value instanceof Promise);
}

/** As `an array`, `a Map` or `null`. */
export function describeKind(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  const kind = kindOf(value);
  return withArticle(kind === 'object' && !isRecord(value) ? (value.constructor?.name ?? kind) : kind);
}

function unknownKey(key: string, keys: readonly string[]): string {
  return `unknown key \`${key}\`; the keys are ${keys.map((known) => `\`${known}\``).join(', ')}`;
}

function kindOf(value: unknown): string {
  if (typeof value !== 'object') return typeof value;
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : 'object';
}

function withArticle(kind: string): string {
  return `${/^[aeiou]/i.test(kind) ? 'an' : 'a'} ${kind}`;
}

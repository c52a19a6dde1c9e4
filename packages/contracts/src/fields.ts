import { type Fault, requireFit } from './columns.js';

type Kind = 'boolean' | 'number' | 'string' | 'function' | 'array' | 'object';

/** Each key of an interface, with the kinds of value that it takes. The compiler sees that none is left out. */
export type FieldKinds<Shape> = { readonly [Key in keyof Shape]-?: Kind | readonly Kind[] };

/**
 * The closed list of an object's fields, so that none is dropped in silence. A field that is `undefined` is absent.
 * It is for options, which are checked on each call: unlike a schema, it costs next to nothing to make or to use.
 */
export class Fields<Shape> {
  private readonly kinds: ReadonlyMap<string, readonly Kind[]>;

  constructor(
    kinds: FieldKinds<Shape>,
    private readonly required: readonly (keyof Shape & string)[] = [],
  ) {
    this.kinds = new Map(Object.entries<Kind | readonly Kind[]>(kinds).map(([key, kind]) => [key, [kind].flat()]));
  }

  get keys(): string[] {
    return [...this.kinds.keys()];
  }

  /** Throws a `ContractError`, in which `what` names the object. */
  check(what: string, data: Shape): void {
    requireFit(what, this.faultOf(data));
  }

  /** Unknown keys come first, since a field that is missing is most often misspelt. */
  faultOf(data: unknown): Fault {
    if (kindOf(data) !== 'object') return `expected an object, but found ${describeKind(data)}`;
    const fields = data as Record<string, unknown>;
    let fault: Fault;
    for (const key in fields) {
      const kinds = this.kinds.get(key);
      if (kinds === undefined) return this.unknownKey(key);
      if (fields[key] === undefined || kinds.includes(kindOf(fields[key]) as Kind)) continue;
      fault ??= `\`${key}\` must be ${kinds.map(withArticle).join(' or ')}, but is ${describeKind(fields[key])}`;
    }
    for (const key of this.required) if (fields[key] === undefined) fault ??= `\`${key}\` is missing`;
    return fault;
  }

  unknownKey(key: string): string {
    return `unknown key \`${key}\`; the keys are ${this.keys.map((known) => `\`${known}\``).join(', ')}`;
  }
}

function kindOf(value: unknown): string {
  if (typeof value !== 'object') return typeof value;
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : 'object';
}

/** As `an array` or `null`. */
export function describeKind(value: unknown): string {
  return value === undefined || value === null ? String(value) : withArticle(kindOf(value));
}

function withArticle(kind: string): string {
  return `${/^[aeiou]/.test(kind) ? 'an' : 'a'} ${kind}`;
}

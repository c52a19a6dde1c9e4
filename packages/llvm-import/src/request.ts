import type { Source } from '@placement/ir';

export interface ImportRequest extends Source {
  /** Attributes, and other names that are in none of the importer's lists, to take as changing no behaviour. */
  readonly ignoreAttributes?: readonly string[];
}

const KEYS: readonly string[] = ['file', 'text', 'ignoreAttributes'] satisfies (keyof ImportRequest)[];

const isString = (value: unknown): boolean => typeof value === 'string';

/** Callers in JavaScript have no type checker to do this. */
export function checkRequest(request: ImportRequest): void {
  const given: unknown = request;
  if (typeof given !== 'object' || given === null) throw new TypeError('importLlvm takes `{ file, text }`');
  const unknown = Object.keys(given).find((key) => !KEYS.includes(key));
  if (unknown !== undefined) {
    throw new TypeError(`importLlvm has no option \`${unknown}\`: it takes ${KEYS.join(', ')}`);
  }
  for (const key of ['file', 'text'] as const) {
    if (!isString(request[key])) throw new TypeError(`importLlvm's \`${key}\` must be a string`);
  }
  const names: unknown = request.ignoreAttributes ?? [];
  if (!Array.isArray(names) || !names.every(isString)) {
    throw new TypeError("importLlvm's `ignoreAttributes` must be an array of strings");
  }
}

import { describeValue, isRecord } from './fields.js';

/**
 * Things by name, in order. JavaScript moves a key such as `0` to the front of an object, so such names need a `Map`
 * or a list of pairs. In a list, a thing on its own is named by its index.
 */
export type NamedList<Item> = Readonly<Record<string, Item>> | Iterable<Item | readonly [name: string, item: Item]>;

export function entriesOf<Item>(
  subject: string,
  list: NamedList<Item>,
  fail: (reason: string) => never,
): [name: string, item: Item][] {
  if (typeof list !== 'object' || list === null) {
    return fail(`${subject} must be an object, a Map or a list of pairs, not ${describeValue(list)}`);
  }
  if (isRecord(list)) {
    const entries = Object.entries(list as Readonly<Record<string, Item>>);
    // Any such key is now the first.
    if (entries.length < 2 || !isArrayIndex(entries[0][0])) return entries;
    return fail(
      `in ${subject}, the name \`${entries[0][0]}\` is an integer, whose order an object does not keep; ` +
        'give a Map or a list of [name, type] pairs',
    );
  }
  const names = new Set<string>();
  return Array.from(list as Iterable<Item | readonly [string, Item]>, (entry, index) => {
    const [name, item] = isPair(entry) ? entry : [String(index), entry];
    if (typeof name !== 'string') fail(`in ${subject}, a name must be a string, not ${describeValue(name)}`);
    if (name !== '' && names.has(name)) fail(`in ${subject}, the name \`${name}\` stands twice`);
    names.add(name);
    return [name, item];
  });
}

function isPair<Item>(entry: Item | readonly [string, Item]): entry is readonly [string, Item] {
  return Array.isArray(entry) && entry.length === 2;
}

function isArrayIndex(key: string): boolean {
  return /^(?:0|[1-9]\d*)$/.test(key) && Number(key) < 2 ** 32 - 1;
}

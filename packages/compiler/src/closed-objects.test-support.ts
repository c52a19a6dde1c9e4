import fc from 'fast-check';

type Path = readonly string[];

const isPlain = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** The path of each plain object, however deep, but for those under the keys that are `free`. */
function pathsIn(value: unknown, free: readonly string[], path: Path = []): Path[] {
  if (!isPlain(value) && !Array.isArray(value)) return [];
  const inner = Object.entries(value).filter(([key]) => !free.includes(key));
  return [...(isPlain(value) ? [path] : []), ...inner.flatMap(([key, part]) => pathsIn(part, free, [...path, key]))];
}

/** Copies what lies along the path, and shares the rest. */
function changedAt(value, [key, ...rest]: Path, change: (object: object) => object) {
  if (key === undefined) return change(value);
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, {
    [key]: changedAt(value[key], rest, change),
  });
}

const MISSPELLINGS: readonly ((key: string) => string)[] = [
  (key) => key + key.at(-1),
  (key) => key[0] + key,
  (key) => key.toUpperCase(),
];
const mistakes = fc.record({
  misspelling: fc.option(fc.constantFrom(...MISSPELLINGS), { freq: 2 }),
  which: fc.nat(),
  strangeKey: fc.constantFrom('colour', 'toString', 'constructor', 'extra key'),
  strangeValue: fc.constantFrom(true, 0, 'text', undefined),
});

/** `use` must accept the valid object, and name the key when any object within gains one or has one misspelt. */
export async function expectClosed<Valid>(valid: Valid, use: (given: Valid) => unknown, free: string[] = []) {
  await use(valid);
  const paths = pathsIn(valid, free);
  expect(paths).not.toEqual([]);
  for (const [seed, path] of paths.entries()) {
    const property = fc.asyncProperty(mistakes, async ({ misspelling, which, strangeKey, strangeValue }) => {
      let wrongKey: string = strangeKey;
      const spoilt = changedAt(valid, path, (object) => {
        const keys = Object.keys(object);
        if (misspelling === null || keys.length === 0) return { ...object, [strangeKey]: strangeValue };
        const { [keys[which % keys.length]]: value, ...others } = object;
        wrongKey = misspelling(keys[which % keys.length]);
        return { ...others, [wrongKey]: value };
      });
      const error = await (async () => void (await use(spoilt)))().catch((thrown) => thrown);
      expect({ path, name: error?.name, message: error?.message }).toEqual({
        path,
        name: expect.stringMatching(/^(?:Module|Range)Error$/),
        message: expect.stringContaining(wrongKey),
      });
    });
    await fc.assert(property, { seed, numRuns: Math.max(2, Math.ceil(40 / paths.length)) });
  }
}

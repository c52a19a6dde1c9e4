export const TYPE_NAME = /%(?:"[^"]*"|[\w.$-]+)/g;

/** The names of a module's types that hold an array. */
export function typesWithArrays(ir: string): Set<string> {
  const types = new Map([...ir.matchAll(/^ {2}(%.*?) = type (.*)/gm)].map(([, name, fields]) => [name, fields]));
  const found = new Set<string>();
  // A type may come before those of its fields.
  for (let count = -1; count < found.size;) {
    count = found.size;
    for (const [name, fields] of types) if (holdsArray(fields, found)) found.add(name);
  }
  return found;
}

/** By stack object, whether it holds an array. llc numbers the first ones in the order of the function's `alloca`s. */
export function arrayObjects(body: string, withArrays: ReadonlySet<string>): boolean[] {
  return [...body.matchAll(/ = alloca (.*?)(, i\d+ \S+)?, align /g)].map(
    ([, type, count = '']) => count !== '' || holdsArray(type, withArrays),
  );
}

function holdsArray(type: string, withArrays: ReadonlySet<string>): boolean {
  return /\[\d+ x /.test(type) || (type.match(TYPE_NAME) ?? []).some((name) => withArrays.has(name));
}

/** Finds all of a target's rows from its source files, so that a new one is tested with no word from its author. */
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Opcode } from '../opcode.js';

/** By the names of exported functions, which spaces part: the keys that give their rows, if they give any. */
export type Keys = Record<string, unknown[][]>;

/** Each way to take one key from each list. */
export function each(...lists: readonly (readonly unknown[])[]): unknown[][] {
  return lists.reduce<unknown[][]>(
    (tuples, list) => tuples.flatMap((tuple) => list.map((key) => [...tuple, key])),
    [[]],
  );
}

/** Such a file imports what makes a row, or imports the file of shapes that does. */
function makesRows(file: string, shapes: string): boolean {
  const imports = readFileSync(file, 'utf8').matchAll(/^import (?!type)([^;]*) from '([^']*)'/gm);
  return [...imports].some(([, names, source]) =>
    source.startsWith('.')
      ? join(dirname(file), source) === shapes.replace(/ts$/, 'js')
      : /\b(opcode|directive|frameDirective|(?<!type )Opcode)\b/.test(names),
  );
}

/** It throws for an exported function that has no keys. `shapes` is the file of the rows' helpers. */
export async function findRows(folder: string, shapes: string, keys: Keys, passedOver: RegExp): Promise<Opcode[]> {
  const keysByName = new Map(
    Object.entries(keys).flatMap(([names, tuples]) => names.split(/\s+/).map((name) => [name, tuples])),
  );
  const rows = new Set<Opcode>();
  const keyless: string[] = [];
  const tables: Map<unknown, unknown>[] = [];

  function visit(found: unknown, path: string[]): void {
    if (found instanceof Opcode) {
      if (rows.has(found)) return;
      rows.add(found);
      visit([found.commuted?.(), found.opposite?.(), found.formOf], path);
    } else if (typeof found === 'function') {
      const tuples = keysByName.get(path.join('.')) ?? keysByName.get(path[0]);
      if (tuples === undefined) keyless.push(path.join('.'));
      for (const tuple of tuples ?? []) visit(apply(found, tuple), path);
    } else if (found instanceof Map) {
      tables.push(found);
    } else if (typeof found === 'object' && found !== null) {
      for (const [name, member] of Object.entries(found)) visit(member, [...path, name]);
    }
  }

  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    if (!file.endsWith('.ts') || file.includes('.test') || file === shapes || passedOver.test(file)) continue;
    if (makesRows(join(folder, file), join(folder, shapes))) visit({ ...(await import(join(folder, file))) }, []);
  }
  // Families fill these as they go.
  for (const table of tables) visit([...table], ['a table']);
  if (keyless.length > 0) throw new Error(`give this test the keys of ${keyless.join(' ')}`);
  return [...rows];
}

/** A family may give a family, which takes the later keys. */
function apply(family: unknown, keys: unknown[]): unknown {
  return typeof family === 'function' && keys.length > 0 ? apply(family(...keys), keys.slice(1)) : family;
}

import { ModuleError } from '../errors.js';
import type { Module } from '../module.js';
import { LazySchema } from './lazy-schema.js';
import { moduleSchema } from './schema.js';
import { firstIssue } from './schema-parts.js';

const shape = new LazySchema(() => moduleSchema);

export function checkShape(module: Module): void {
  if (shape.accepts(module)) return;
  const { path, message } = firstIssue(moduleSchema, module);
  const source = path.length === 0 || path[0] === 'source' ? undefined : module.source;
  const { position, rest } = innermostPlace(module, path);
  const field = (source === undefined || position < 0 ? path : rest).join('.');
  throw new ModuleError(source, position, `${field || 'the module'} is malformed: ${message}`);
}

/** The position of the last object on the path that has one, and the path from there on. */
function innermostPlace(root: unknown, path: PropertyKey[]): { position: number; rest: PropertyKey[] } {
  let place = { position: -1, rest: path };
  let part = root;
  for (let depth = 0; depth < path.length && typeof part === 'object' && part !== null; depth++) {
    if ('position' in part && typeof part.position === 'number')
      place = { position: part.position, rest: path.slice(depth) };
    part = Reflect.get(part, path[depth]);
  }
  return place;
}

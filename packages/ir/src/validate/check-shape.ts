import { ModuleError, refuse } from '../errors.js';
import { checkFields } from '../fields.js';
import type { Module } from '../module.js';
import type { Source } from '../source.js';
import { checkDebugInfoShape, checkFunctionDebugShape } from './check-debug-shape.js';
import { LazySchema } from './lazy-schema.js';
import { moduleSchema } from './schema.js';
import { firstIssue } from './first-issue.js';

const shape = new LazySchema(() => moduleSchema);

/** The first half of `validateModule`: each object has just its own keys, with values of the right kinds. */
export function validateShape(module: Module): void {
  if (!shape.accepts(module)) explain(module);
  const failAt = (position: number) => (reason: string) => {
    throw new ModuleError(module.source, position, reason);
  };
  if (module.debug !== undefined) checkDebugInfoShape(module.debug, failAt(-1));
  for (const symbol of module.symbols) {
    if (symbol.kind !== 'function' || symbol.debug === undefined) continue;
    checkFunctionDebugShape(symbol.debug, failAt(symbol.position));
  }
}

export function checkSource(source: Source): void {
  checkFields('the source', source, { file: ['string'], text: ['string'] }, refuse);
}

function explain(module: Module): never {
  const { path, message } = firstIssue(moduleSchema, module);
  const source = path.length > 0 && path[0] !== 'source' && isSource(module.source) ? module.source : undefined;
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

/** The fault that is reported need not be the only one. */
function isSource(source: Module['source']): boolean {
  return typeof source?.file === 'string' && typeof source.text === 'string';
}

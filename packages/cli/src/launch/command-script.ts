/**
 * The whole command, bundled as one function expression, with V8's bytecode for it in a file of its own. Node 20 has no
 * such cache for modules, and parsing the command takes longer than a small compile.
 */
import { createRequire } from 'node:module';
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import type { main } from '../main.js';

const SOURCE = new URL('./command.js', import.meta.url);
export const BYTECODE = new URL('./command.bytecode', import.meta.url);

/** V8 passes over bytecode from another of its versions, and compiles the source. */
export function loadCommand(bytecode?: Buffer): { script: Script; main: typeof main } {
  // The bundle is ASCII, and Node keeps a long Latin-1 string off the heap.
  const script = new Script(readFileSync(SOURCE, 'latin1'), { filename: SOURCE.href, cachedData: bytecode });
  return { script, main: script.runInThisContext()(createRequire(SOURCE), SOURCE.href).main };
}

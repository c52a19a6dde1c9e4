/** Which commands a resident compiler serves. The client runs any other in a plain process. */
import { statSync } from 'node:fs';
import { namesPlugIn } from '../build/phases.js';
import { namedInputs, USUAL_PROGRAM } from '../cc/link.js';
import { parseRequest, type Request } from '../cc/parse-request.js';
import { STANDARD_STREAM } from '../system/files.js';
import { destinationOf } from '../system/output.js';
import { expandResponseFiles } from '../system/response-files.js';
import type { Driver } from '../system/tools.js';
import { hasRawBytes } from '../system/words.js';

/** Such a name means another file to each process. */
const NAMES_DESCRIPTOR = /\/dev\/(?:std|fd\/|tty)|\/proc\//;

/**
 * A command must bear being started over, since a resident process may die: so it reads no stream, and its result goes to
 * none. It loads no plug-in, which would go stale, and doesn't measure the process that it runs in.
 */
export function suitableRequest(given: readonly string[], driver: Driver): Request | undefined {
  try {
    const responseFiles = given.filter((word) => word.startsWith('@')).map((word) => word.slice(1));
    if (!responseFiles.every(isPlainFile)) return undefined;
    const words = expandResponseFiles(given);
    if (words.some((word) => word === STANDARD_STREAM || NAMES_DESCRIPTOR.test(word))) return undefined;
    const request = parseRequest(words, driver);
    const { stage, query, output, stats, jobs = 1, via } = request;
    if ((query ?? stats ?? via) !== undefined || jobs > 1 || namesPlugIn(request)) return undefined;
    if (stage === 'preprocess' && output === undefined) return undefined;
    const files = [...namedInputs(request).map(({ file }) => file), output ?? USUAL_PROGRAM];
    return files.every(isPlainFile) ? request : undefined;
  } catch {
    // The plain process reports it.
    return undefined;
  }
}

function isPlainFile(name: string): boolean {
  if (name === '/dev/null') return true;
  if (hasRawBytes(name) || typeof destinationOf(name) === 'number') return false;
  return statSync(name, { throwIfNoEntry: false })?.isFile() !== false;
}

import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { wrongUsage } from '../failure.js';
import { STANDARD_STREAM } from './files.js';
import { destinationOf, isStandardOutput } from './output.js';

/** The files that each option makes the command write. */
type Outputs = Readonly<Record<string, string | readonly string[] | undefined>>;

/** Refuses an output that would destroy an input, or what another option writes. */
export function checkDistinct(outputs: Outputs, inputs: readonly string[]): void {
  const read = new Set(inputs.map(identityOf));
  const writers = new Map<string | number, string>();
  for (const [option, files = []] of Object.entries(outputs)) {
    for (const file of [files].flat()) {
      const identity = identityOf(file);
      if (identity !== undefined && read.has(identity))
        throw wrongUsage(`${file} is also an input; choose another name for the output`);
      const place = identity ?? placeOf(file);
      if (place === undefined) continue;
      const writer = writers.get(place) ?? option;
      if (writer !== option) throw wrongUsage(`${writer} and ${option} need a file each`);
      writers.set(place, option);
    }
  }
}

/** Of a plain file that exists, whatever its name. */
function identityOf(file: string): string | undefined {
  const status = file !== STANDARD_STREAM && existsSync(file) ? statSync(file, { bigint: true }) : undefined;
  return status?.isFile() ? `${status.dev}:${status.ino}` : undefined;
}

/** Of any other output. Several may share a device such as /dev/null. */
function placeOf(file: string): string | number | undefined {
  if (isStandardOutput(file)) return STANDARD_STREAM;
  try {
    return statSync(file, { throwIfNoEntry: false }) === undefined ? destinationOf(file) : undefined;
  } catch {
    // It can't be reached, and the attempt to write it will say why.
    return resolve(file);
  }
}

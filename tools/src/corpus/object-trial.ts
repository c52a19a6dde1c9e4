/** Holds our object beside the one that GNU as makes of our assembly, and runs it as each linker links it. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { differenceOf } from '../objects/compare-objects.js';
import { inScratchDirectory } from '../system/cache.js';
import { attempt } from '../system/commands.js';
import type { Linker, Target } from '../system/toolchain.js';

const LINKERS: readonly Linker[] = ['bfd', 'lld'];

/** `faultUnder` links and runs the object, which lies in a scratch directory. */
export function faultOfObject(
  bytes: Uint8Array,
  assembly: string,
  target: Target,
  faultUnder: (object: string, linker: Linker) => string | undefined,
): string | undefined {
  return inScratchDirectory((directory) => {
    const [source, theirs, ours] = ['program.s', 'theirs.o', 'program.o'].map((name) => join(directory, name));
    writeFileSync(source, assembly);
    writeFileSync(ours, bytes);
    const { problem, errors } = attempt([`${target}-linux-gnu-as`, source, '-o', theirs]);
    if (problem) return `GNU as ${problem}\n${errors}`;
    const difference = differenceOf(readFileSync(ours), readFileSync(theirs));
    if (difference !== undefined) return `the object is not that of GNU as\n${difference}`;
    for (const linker of LINKERS) {
      const fault = faultUnder(ours, linker);
      if (fault !== undefined) return `under ld.${linker}, ${fault}`;
    }
    return undefined;
  });
}

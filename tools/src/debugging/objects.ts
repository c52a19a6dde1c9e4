/** Object files with debug information, ours and llc's. */
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { cached, inScratchDirectory, versionOf } from '../system/cache.js';
import { run } from '../system/commands.js';
import { LLC, PLACEMENT } from '../system/toolchain.js';

export function ourObject(ir: string, profile: string): string {
  return inScratchDirectory((directory) => {
    const object = join(directory, 'ours.o');
    run([...PLACEMENT, 'compile', ir, '-g', '--profile', profile, '-o', object]);
    return cached('objects/ours.o', [readFileSync(object)], (path) => renameSync(object, path));
  });
}

export function llcObject(ir: string): string {
  const key = [versionOf(LLC[0]), ir];
  return cached('objects/llc.o', key, (object) => run([...LLC, '-O2', '-filetype=obj', ir, '-o', object]));
}

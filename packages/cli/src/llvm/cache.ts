import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { explaining, isFile } from '../system/files.js';
import { writeOutput } from '../system/output.js';

/** Keeps results in the folder of `--cache`, under a hash of all that decides them. Without a folder it keeps nothing. */
export class Cache {
  constructor(private readonly folder: string | undefined) {}

  through(key: readonly (string | Buffer)[], produce: () => Buffer): Buffer {
    const { folder } = this;
    if (folder === undefined) return produce();
    const hash = createHash('sha256');
    for (const part of key) hash.update(`${part.length}:`).update(part);
    const file = join(folder, hash.digest('hex').slice(0, 32));
    if (isFile(file)) return readFileSync(file);
    explaining(
      () => mkdirSync(folder, { recursive: true }),
      (cause) => `${folder}: cannot make this folder (${cause}); give --cache another`,
    );
    const result = produce();
    writeOutput(file, result);
    return result;
  }
}

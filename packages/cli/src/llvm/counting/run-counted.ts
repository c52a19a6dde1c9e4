import { statSync } from 'node:fs';
import type { LlvmTarget } from '@placement/llvm-bridge';
import * as z from 'zod';
import { RUNTIME } from '../../lab/running/instrument.js';
import { type CountedRun, runWithCounters } from '../../lab/running/run-with-counters.js';
import { isFile } from '../../system/files.js';
import type { Driver } from '../../system/tools.js';
import type { Llc } from '../llc.js';
import type { Code } from './stretches.js';

/** Counts each stretch of llc's code, unless the cache has the counts. */
export function runCounted(
  llc: Llc,
  { lines, stretches }: Code,
  target: LlvmTarget,
  driver: Driver,
  words: readonly string[] = [],
): CountedRun {
  const counted = stretches.map(({ firstLine }) => firstLine);
  const key = ['run', target, driver, RUNTIME, lines.join('\n'), counted.join(), ...words, ...words.map(stampOf)];
  const record = llc.cache.through(key, () => {
    const run = runWithCounters(lines, counted, { target, driver, assembler: llc.assembler }, words);
    return Buffer.from(JSON.stringify(run));
  });
  const schema = z.object({ status: z.number(), outputSha256: z.string(), counts: z.array(z.number()) });
  return schema.parse(JSON.parse(record.toString()));
}

/** A word may name the program's input, as `input.txt` or `--from=input.txt` does. */
function stampOf(word: string): string {
  const file = [word, word.slice(word.indexOf('=') + 1)].find(isFile);
  if (file === undefined) return '';
  const { size, ctimeNs } = statSync(file, { bigint: true });
  return `${size} ${ctimeNs}`;
}

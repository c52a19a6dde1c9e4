/** A step of the build. V8 makes bytecode only for functions that have run, so this first compiles the files named. */
import { writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { BYTECODE, loadCommand } from './command-script.js';

async function saveBytecode(samples: readonly string[]): Promise<void> {
  const { script, main } = loadCommand();
  for (const sample of samples) await main(['compile', sample, '-o', devNull]);
  await main(['cc', '-S', '-Wall', '-I.', samples[0], '-o', devNull]);
  writeFileSync(BYTECODE, script.createCachedData());
}

void saveBytecode(process.argv.slice(2));

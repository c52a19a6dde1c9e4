/** Prints a `.pir` file as riscv64 assembly. */
import { readFileSync } from 'node:fs';
import { compile } from '@placement/compiler';
import { ModuleError, parseModule } from '@placement/ir';
import { riscv64 } from './target.js';

const [file] = process.argv.slice(2);
try {
  const module = parseModule({ file, text: readFileSync(file, 'utf8') });
  process.stdout.write(compile(module, { target: riscv64 }).assembly);
} catch (error) {
  if (!(error instanceof ModuleError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}

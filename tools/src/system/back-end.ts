/** The tools' one way into the compiler as a library. */
import { readFileSync } from 'node:fs';
import { compile } from '@placement/compiler';
import { type Module, parseModule, type SsaModule } from '@placement/ir';
import { readLlvm } from '@placement/llvm-import';
import type { Configuration } from '../corpus/configurations.js';
import type { Target } from './toolchain.js';

export function readModule(path: string): Module | SsaModule {
  return (path.endsWith('.pir') ? parseModule : readLlvm)({ file: path, text: readFileSync(path, 'utf8') });
}

export function compileFile(path: string, options: Configuration & { target: Target }): string {
  return compile(readModule(path), options).assembly;
}

/** The tools' one way into the compiler as a library. */
import { readFileSync } from 'node:fs';
import { compile, compileToObject, NeedsAssemblerError } from '@placement/compiler';
import { type AnyModule, parseModule } from '@placement/ir';
import { readLlvm } from '@placement/llvm-import';
import type { Configuration } from '../corpus/configurations.js';
import type { Target } from './toolchain.js';

export function readModule(path: string): AnyModule {
  return (path.endsWith('.pir') ? parseModule : readLlvm)({ file: path, text: readFileSync(path, 'utf8') });
}

export function compileFile(path: string, options: Configuration & { target: Target }): string {
  return compile(readModule(path), options).assembly;
}

/** Undefined for a module with inline assembly. */
export function objectOfFile(path: string, options: Configuration & { target: Target }): Uint8Array | undefined {
  try {
    return compileToObject(readModule(path), options).bytes;
  } catch (error) {
    if (error instanceof NeedsAssemblerError && error.obstacle.includes('assembly')) return undefined;
    throw error;
  }
}

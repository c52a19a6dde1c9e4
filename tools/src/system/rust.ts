import { readFileSync } from 'node:fs';
import { parse } from 'node:path';
import { cached } from './cache.js';
import { run } from './commands.js';

/** Returns the path of the crate's LLVM IR. */
export function rustIr(path: string, flags: readonly string[]): string {
  const key = [run(['rustc', '--version']), ...flags, readFileSync(path)];
  return cached(`ir/${parse(path).name}.ll`, key, (output) => run(['rustc', ...flags, path, '-o', output]));
}

/** Debian has no shared library of Rust's. An empty crate's archive holds it all, with the allocator and the runtime of panics. */
export function standardLibraryOfRust(): string[] {
  const compile = ['rustc', '--crate-type=staticlib', '--crate-name=empty', '-'] as const;
  return [cached('objects/libstd.a', [run(['rustc', '--version'])], (output) => run([...compile, '-o', output]))];
}

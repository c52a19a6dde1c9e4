import { allocate } from '@placement/allocate';
import type { Allocator } from '@placement/contracts';
import { type Module, parseModule } from '@placement/ir';
import { linearScan } from '@placement/linear-scan';
import type { EmitOptions } from '@placement/target';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { x86_64 } from './target.js';

export function assemblyOf(text: string, allocator: Allocator = linearScan): string {
  return compileModule(parseModule({ file: 'test.pir', text }), allocator);
}

export function compileModule(module: Module, allocator: Allocator, options?: EmitOptions): string {
  const emitter = x86_64.prepareModule(module, options);
  const functions = module.symbols
    .filter((symbol) => symbol.kind === 'function')
    .map((definition) => {
      const { machine, problem, print } = emitter.select(definition);
      return print(allocate(machine, problem, { allocator }).allocation);
    });
  return emitter.preamble + functions.join('') + emitter.finish();
}

export function mainOf(statements: readonly string[]): string {
  return `function @main() -> i32 {\n${statements.join('\n')}\nreturn 0\n}`;
}

/** Without labels and directives. */
export function instructionsOf(text: string): string[] {
  return [...assemblyOf(text).matchAll(/^\t([a-z].*)$/gm)].map((match) => match[1]);
}

/** Builds the files with `cc`, by each list of arguments in turn, and gives what `a.out` prints. */
export function outputOf(files: Record<string, string>, ...builds: string[][]): string {
  const cwd = mkdtempSync(join(tmpdir(), 'x86_64-emit-'));
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    for (const build of builds.length > 0 ? builds : [[...Object.keys(files), '-lm']]) {
      execFileSync('cc', ['-Wa,--fatal-warnings', '-Wl,--fatal-warnings', ...build], { cwd });
    }
    return execFileSync(join(cwd, 'a.out'), { cwd, encoding: 'utf8', timeout: 30_000 });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

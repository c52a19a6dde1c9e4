/** Exceptions of C++ and panics of Rust, which pass through frames that other compilers have made. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cached } from '../../system/cache.js';
import { run } from '../../system/commands.js';
import { llvmIr, peerObject } from '../../system/toolchain.js';
import type { Case, Suite } from '../suite.js';
import { trialOf } from '../trial.js';

const FOLDER = 'corpus/unwinding';
/** Coroutines, beside `throw(...)` specifications. */
const NEWEST_AND_OLDEST = ['-std=c++20', '-Wno-dynamic-exception-spec'];

function expectedOf(program: string): string {
  return readFileSync(join(FOLDER, `${program}.expected`), 'utf8');
}

function fromCPlusPlus(program: string, clang: string, flags: readonly string[], sampled: boolean): Case {
  const includes = [join(FOLDER, 'foreign.h')];
  const prepare: Case['prepare'] = (target) => {
    const input = llvmIr({ path: join(FOLDER, `${program}.cpp`), flags: flags, includes }, target, clang);
    const foreign = peerObject({ path: join(FOLDER, 'foreign.cpp'), flags: ['-O2'], includes }, target, 'gcc');
    return trialOf({ input, linkWith: [foreign, '-lstdc++'], expected: expectedOf(program) }, target);
  };
  return { program, variant: clang + flags[0], sampled, contrarian: true, prepare };
}

/** Debian has no shared one. An empty crate's archive holds it all, with the allocator and the runtime of panics. */
export function standardLibraryOfRust(): string[] {
  const compile = ['rustc', '--crate-type=staticlib', '--crate-name=empty', '-'] as const;
  return [cached('objects/libstd.a', [run(['rustc', '--version'])], (output) => run([...compile, '-o', output]))];
}

function fromRust(level: number): Case {
  const path = join(FOLDER, 'panics.rs');
  const flags = ['--edition=2021', '--emit=llvm-ir', `-Copt-level=${level}`];
  const prepare: Case['prepare'] = (target) => {
    const key = [run(['rustc', '--version']), ...flags, readFileSync(path)];
    const input = cached('ir/panics.ll', key, (output) => run(['rustc', ...flags, path, '-o', output]));
    return trialOf({ input, linkWith: standardLibraryOfRust(), expected: expectedOf('panics') }, target);
  };
  return { program: 'panics', variant: `O${level}`, sampled: true, contrarian: true, onlyTarget: 'x86_64', prepare };
}

export const unwinding: Suite = {
  name: 'unwinding',
  packages: ['clang-16', 'clang-22', 'g++', 'g++-aarch64-linux-gnu', 'rustc-web'],
  cases: () => [
    fromCPlusPlus('throws', 'clang-22', ['-O2'], true),
    fromCPlusPlus('throws', 'clang-19', ['-O0'], true),
    fromCPlusPlus('throws', 'clang-16', ['-O2', '-g'], false),
    fromCPlusPlus('throws', 'clang-22', ['-O3', '-g', '-fPIC', '-fstack-protector-all'], false),
    fromCPlusPlus('language', 'clang-22', ['-O2', ...NEWEST_AND_OLDEST], true),
    fromCPlusPlus('language', 'clang-19', ['-O0', ...NEWEST_AND_OLDEST], false),
    fromRust(0),
    fromRust(3),
  ],
};

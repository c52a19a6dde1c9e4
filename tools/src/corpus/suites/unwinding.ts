/** Exceptions of C++ and panics of Rust, which pass through frames that other compilers have made. */
import { join } from 'node:path';
import { rustIr, standardLibraryOfRust } from '../../system/rust.js';
import { llvmIr, peerObject } from '../../system/toolchain.js';
import type { Case, Suite } from '../suite.js';
import { expectedOf, trialOf } from '../trial.js';

const FOLDER = 'corpus/unwinding';
/** Coroutines, beside `throw(...)` specifications. */
const NEWEST_AND_OLDEST = ['-std=c++20', '-Wno-dynamic-exception-spec'];

function fromCPlusPlus(program: string, clang: string, flags: readonly string[], sampled: boolean): Case {
  const path = join(FOLDER, `${program}.cpp`);
  const includes = [join(FOLDER, 'foreign.h')];
  const prepare: Case['prepare'] = (target) => {
    const input = llvmIr({ path, flags, includes }, target, clang);
    const foreign = peerObject({ path: join(FOLDER, 'foreign.cpp'), flags: ['-O2'], includes }, target, 'gcc');
    return trialOf({ input, linkWith: [foreign, '-lstdc++'], expected: expectedOf(path) }, target);
  };
  return { program, variant: clang + flags[0], sampled, contrarian: true, prepare };
}

function fromRust(level: number): Case {
  const path = join(FOLDER, 'panics.rs');
  const flags = ['--edition=2021', '--emit=llvm-ir', `-Copt-level=${level}`];
  const prepare: Case['prepare'] = (target) =>
    trialOf({ input: rustIr(path, flags), linkWith: standardLibraryOfRust(), expected: expectedOf(path) }, target);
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

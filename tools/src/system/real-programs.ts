import { readFileSync } from 'node:fs';
import type { DebianPackage } from './debian.js';
import { luaSources, sqliteSources } from './third-party.js';
import { type CSource, llvmIr, type Target } from './toolchain.js';

interface Library {
  readonly flags: readonly string[];
  readonly includes?: readonly string[];
}

/** The cross compiler does not search the host's headers, where Debian keeps these portable libraries. */
const HOST_HEADERS = ['-idirafter', '/usr/include', '-idirafter', '/usr/include/stb'];

/** Largest first, so that a parallel run ends evenly. */
const LIBRARIES = {
  sqlite: () => ({ flags: ['-I', sqliteSources(), '-DSQLITE_THREADSAFE=0', '-DSQLITE_OMIT_LOAD_EXTENSION'] }),
  duktape: () => ({ flags: ['-I', '/usr/share/duktape'], includes: ['/usr/share/duktape/duktape.c'] }),
  lua: () => ({ flags: ['-I', luaSources()] }),
  stb: () => ({ flags: [...HOST_HEADERS, '-DSTBI_NO_SIMD'], includes: ['/usr/include/stb/stb_image.h'] }),
  xxhash: () => ({ flags: [...HOST_HEADERS, '-DXXH_VECTOR=0'], includes: ['/usr/include/xxhash.h'] }),
} satisfies Record<string, () => Library>;

export type RealProgram = keyof typeof LIBRARIES;

export const REAL_PROGRAMS = Object.keys(LIBRARIES) as RealProgram[];
export const REAL_PROGRAM_PACKAGES: readonly DebianPackage[] = ['duktape-dev', 'libstb-dev', 'libxxhash-dev'];

export function expectedOutputOf(program: RealProgram): string {
  return readFileSync(`corpus/real/${program}.expected`, 'utf8');
}

export function realProgramSource(program: RealProgram): CSource {
  const { flags, includes = [] }: Library = LIBRARIES[program]();
  return { path: `corpus/real/${program}.c`, flags, includes: ['corpus/real/common.h', ...includes] };
}

export function realProgramIr(program: RealProgram, target: Target): string {
  const source = realProgramSource(program);
  return llvmIr({ ...source, flags: ['-O2', ...source.flags] }, target);
}

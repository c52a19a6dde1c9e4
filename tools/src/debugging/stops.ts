/**
 * Stops our `debug` build of a program and the `-O0 -g` builds of clang and gcc at the same lines and hit counts.
 * clang's build goes first and finds which of the lines are reached; the other two are asked for just those stops.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { inScratchDirectory } from '../system/cache.js';
import { realProgramSource } from '../system/real-programs.js';
import { luaSources } from '../system/third-party.js';
import { CLANG, type CSource, link, llvmIr, peerObject, type Target, withFlags } from '../system/toolchain.js';
import { compareStops, type Comparison } from './compare-stops.js';
import { type Plan, recordStops, type Stop } from './gdb.js';
import { ourObject } from './objects.js';

export const UNOPTIMISED = ['-O0', '-g', '-ftrivial-auto-var-init=pattern'];
const HITS = [1, 2, 5];
/** gdb's time for each stop grows with the number of breakpoints. */
const MOST_LINES = 1200;
/** Under qemu, code near a breakpoint runs one instruction at a time, so a long program is ended early. */
const MOST_STOPS: Readonly<Record<Target, number>> = { x86_64: 5000, aarch64: 400 };
/** A line that ends a statement. The head of a loop is reached a number of times that depends on the compiler. */
const STATEMENT = /^(?!.*\b(?:for|while)\b).*;\s*(?:\/[/*].*)?$/;

interface Subject {
  readonly source: CSource;
  /** Where it stops. */
  readonly files: readonly string[];
}

function own(path: string): () => Subject {
  return () => ({ source: { path, flags: [], includes: ['corpus/programs/common.h'] }, files: [path] });
}

export const SUBJECTS: Readonly<Record<string, () => Subject>> = {
  lua() {
    const files = readdirSync(luaSources()).filter((name) => name.endsWith('.c'));
    // Lua picks a row of its string cache by an address, which differs between builds.
    const source = withFlags(realProgramSource('lua'), '-DSTRCACHE_N=1', '-DSTRCACHE_M=2');
    return { source, files: files.sort().map((name) => join(luaSources(), name)) };
  },
  stb() {
    const files = ['stb_image.h', 'stb_image_write.h'].map((name) => join('/usr/include/stb', name));
    return { source: realProgramSource('stb'), files };
  },
  xxhash: () => ({ source: realProgramSource('xxhash'), files: ['/usr/include/xxhash.h'] }),
  struct_abi: own('corpus/cases/struct_abi.c'),
  realign_vla: own('corpus/cases/realign_vla.c'),
  arg_shuffle: own('corpus/cases/arg_shuffle.c'),
  bit_fields: own('corpus/programs/bit_fields.c'),
  macro_scopes: own('corpus/programs/macro_scopes.c'),
  callbacks: own('corpus/programs/callbacks.c'),
  complex_numbers: own('corpus/programs/complex_numbers.c'),
  int128_arithmetic: own('corpus/programs/int128_arithmetic.c'),
};

/** stb runs for many minutes under qemu before it has made its stops. */
export function canStop(program: string, target: Target): boolean {
  return program !== 'stb' || target === 'x86_64';
}

export function checkStops(program: string, target: Target): Comparison {
  const subject = SUBJECTS[program]();
  const source = withFlags(subject.source, ...UNOPTIMISED);
  const files = subject.files.map((path) => basename(path));
  const record = (object: string, lines: Plan['lines'], limit = Number.MAX_SAFE_INTEGER): Stop[] =>
    inScratchDirectory((directory) => {
      link([object], target, join(directory, program));
      return recordStops(join(directory, program), target, { files, lines, limit });
    });

  const clang = record(peerObject(source, target, 'clang', CLANG), candidateLines(subject.files), MOST_STOPS[target]);
  const reached = linesOf(clang);
  const ours = record(ourObject(llvmIr(source, target), 'debug'), reached);
  return compareStops(ours, clang, record(peerObject(source, target, 'gcc'), reached));
}

function candidateLines(paths: readonly string[]): Plan['lines'] {
  const lines = paths.flatMap((path) =>
    readFileSync(path, 'utf8')
      .split('\n')
      .flatMap((text, index) => (STATEMENT.test(text) ? [{ file: basename(path), line: index + 1, hits: HITS }] : [])),
  );
  const step = Math.ceil(lines.length / MOST_LINES);
  return lines.filter((_, index) => index % step === 0);
}

function linesOf(stops: readonly Stop[]): Plan['lines'] {
  const lines = new Map<string, { file: string; line: number; hits: number[] }>();
  for (const { file, line, hit } of stops) {
    const entry = lines.get(`${file}:${line}`) ?? { file, line, hits: [] };
    entry.hits.push(hit);
    lines.set(`${file}:${line}`, entry);
  }
  return [...lines.values()];
}

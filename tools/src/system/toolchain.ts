/** The peers and the system's tools: clang, gcc, llc, the linker and qemu. */
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { cached, inScratchDirectory, type Key, versionOf } from './cache.js';
import { attempt, type Command, Failure, type Finished, run } from './commands.js';
import type { DebianPackage } from './debian.js';

export const TARGETS = ['x86_64', 'aarch64'] as const;
export type Target = (typeof TARGETS)[number];
/** The LLVM bridge has one more. */
export type AnyTarget = Target | 'riscv64';

export const CLANG = 'clang-19';
/** clang 19 departs from gcc and the ABI: when an `__int128` does not fit in r9, no later argument takes r9. */
export const PEER_CLANG = 'clang-22';
export const LLC: Command = ['llc-19', '-relocation-model=pic', '-asm-verbose=false'];
export const PLACEMENT: Command = [process.execPath, 'packages/cli/bin/placement.js'];
/** qemu's default CPU has pointer authentication, which is slow to emulate. */
export const EMULATED_ARM = 'cortex-a72';
export const EMULATOR: Command = ['qemu-aarch64', '-cpu', EMULATED_ARM, '-L', '/usr/aarch64-linux-gnu'];

export const TOOLCHAIN_PACKAGES: readonly DebianPackage[] = [
  'binutils',
  'clang-19',
  'gcc',
  'gcc-aarch64-linux-gnu',
  'libc6-dev',
  'libc6-dev-arm64-cross',
  'lld-19',
  'llvm-19',
  'qemu-user',
];

/** Fused multiply-adds would make results differ between the targets. */
const COMMON_FLAGS = ['-w', '-ffp-contract=off'];

export interface CSource {
  readonly path: string;
  readonly flags: readonly string[];
  /** Included files that may change while the path and the flags stay the same. */
  readonly includes?: readonly string[];
}

export function gccFor(target: AnyTarget): string {
  return `${target}-linux-gnu-gcc`;
}

export function withFlags(source: CSource, ...flags: string[]): CSource {
  return { ...source, flags: [...source.flags, ...flags] };
}

function translate(name: string, [compiler, ...mode]: Command, { path, flags, includes = [] }: CSource): string {
  const options = [...mode, ...COMMON_FLAGS, ...flags];
  const key: Key = [versionOf(compiler), ...options, ...[path, ...includes].map((file) => readFileSync(file))];
  return cached(name, key, (output) => run([compiler, ...options, path, '-o', output]));
}

function stem(path: string): string {
  return basename(path, extname(path));
}

/** Returns the path of the source's LLVM IR. */
export function llvmIr(source: CSource, target: AnyTarget, clang = CLANG): string {
  return translate(`ir/${stem(source.path)}.ll`, [clang, `--target=${target}-linux-gnu`, '-S', '-emit-llvm'], source);
}

export type Peer = 'gcc' | 'clang';

/** Returns the path of the object file that a peer makes of the source. */
export function peerObject(source: CSource, target: Target, peer: Peer, clang = PEER_CLANG): string {
  const compiler: Command = peer === 'gcc' ? [gccFor(target), '-c'] : [clang, `--target=${target}-linux-gnu`, '-c'];
  return translate(`objects/${stem(source.path)}.o`, compiler, source);
}

/** Throws unless the assembler takes the text. */
export function assemble(assembly: string, target: Target): void {
  inScratchDirectory((directory) => {
    writeFileSync(join(directory, 'code.s'), assembly);
    // Data may be as large as a number can say, so the object's size is bounded, and reaching that is no fault.
    const command: Command = ['prlimit', '--fsize=1000000', `${target}-linux-gnu-as`, 'code.s'];
    const { errors, problem } = attempt(command, { directory, cpuSeconds: 5 });
    if (problem === undefined) return;
    const account = `the assembler ${problem}\n${errors}`;
    const isTooLarge = /SIGXFSZ|past its limit|file truncated|File too large/.test(account);
    if (!isTooLarge || errors.includes(' Error: ')) throw new Failure(account);
  });
}

const LIBRARIES = ['-lm', '-Wl,--as-needed', '-latomic'];

export type Linker = 'bfd' | 'gold' | 'lld';
/** Where gcc finds `ld.lld`. */
const LLD_FOLDER = '/usr/lib/llvm-19/bin';

/** gold with shared libraries is the quickest way to a running program on both targets, under qemu too. It has no RISC-V. */
export function link(
  inputs: readonly string[],
  target: AnyTarget,
  executable: string,
  linker: Linker = target === 'riscv64' ? 'bfd' : 'gold',
): void {
  const choice = [`-fuse-ld=${linker}`, ...(linker === 'lld' ? [`-B${LLD_FOLDER}`] : [])];
  run([gccFor(target), ...choice, '-fno-use-linker-plugin', ...inputs, ...LIBRARIES, '-o', executable]);
}

export function execute(command: Command, target: AnyTarget, cpuSeconds: number): Finished {
  if (target === 'riscv64')
    return attempt(['qemu-riscv64', '-L', '/usr/riscv64-linux-gnu', ...command], { cpuSeconds });
  return attempt(target === 'aarch64' ? [...EMULATOR, ...command] : command, { cpuSeconds });
}

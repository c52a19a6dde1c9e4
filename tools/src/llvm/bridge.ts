/** What the corpus and the table share, to take programs through the LLVM bridge. */
import type { DebianPackage } from '../system/debian.js';
import { type AnyTarget, type CSource, llvmIr, TARGETS, withFlags } from '../system/toolchain.js';

export const BRIDGE_TARGETS: readonly AnyTarget[] = [...TARGETS, 'riscv64'];

export const BRIDGE_PACKAGES: readonly DebianPackage[] = [
  'binutils-riscv64-linux-gnu',
  'clang-22',
  'gcc-riscv64-linux-gnu',
  'libc6-dev-riscv64-cross',
  'llvm-22',
];

/** `placement` keeps llc's results and the counts of runs there. */
export const BRIDGE_CACHE = ['--cache', '.cache/llvm'];

/** From the clang of llc's release, at -O2. */
export function irForBridge(source: CSource, target: AnyTarget): string {
  return llvmIr(withFlags(source, '-O2'), target, 'clang-22');
}

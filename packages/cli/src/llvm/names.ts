/** The names that `--via llvm` adds. They are here, and not imported, so that reading options doesn't load the bridge. */
import type { LlvmAllocator, LlvmTarget } from '@placement/llvm-bridge';

export const TARGETS_VIA_LLVM: Readonly<Record<LlvmTarget, true>> = { x86_64: true, aarch64: true, riscv64: true };

export const ALLOCATOR_VIA_LLVM = 'greedy';

export const ALLOCATORS_OF_LLVM: ReadonlyMap<string, LlvmAllocator> = new Map([
  ['llvm-greedy', 'greedy'],
  ['llvm-basic', 'basic'],
  ['llvm-pbqp', 'pbqp'],
]);

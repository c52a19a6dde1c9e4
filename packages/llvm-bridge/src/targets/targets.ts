import { BridgeError } from '../errors.js';
import { aarch64 } from './aarch64.js';
import type { TargetFacts } from './facts.js';
import { riscv64 } from './riscv64.js';
import { x86_64 } from './x86_64.js';

/** The instruction sets whose machine IR the bridge reads. */
export const LLVM_TARGETS = ['x86_64', 'aarch64', 'riscv64'] as const;
/** One of `LLVM_TARGETS`. */
export type LlvmTarget = (typeof LLVM_TARGETS)[number];

const known = new Map<LlvmTarget, TargetFacts>();

export function factsOf(target: LlvmTarget): TargetFacts {
  if (!LLVM_TARGETS.includes(target)) {
    throw new BridgeError(`the bridge has no target \`${target}\`, only ${LLVM_TARGETS.join(', ')}`);
  }
  let facts = known.get(target);
  if (facts === undefined) known.set(target, (facts = { x86_64, aarch64, riscv64 }[target]()));
  return facts;
}

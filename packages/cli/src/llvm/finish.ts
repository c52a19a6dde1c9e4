/** The second half: from Allocations to llc's code. */
import type { Allocated } from '@placement/allocate';
import type { Problem } from '@placement/contracts';
import type { LlvmAllocator } from '@placement/llvm-bridge';
import type { Llc } from './llc.js';
import type { Program } from './program.js';

/** llc's places are then in a text that the user never sees. */
const UNSEEN = '<machine IR>';

/** LLVM's own allocator takes the functions that have no Allocation. */
export function finish(
  llc: Llc,
  program: Program,
  allocations: ReadonlyMap<Problem, Allocated>,
  ...llcFlags: string[]
): Buffer {
  const { module } = program;
  const inOrder = module.functions.map((each) => (each.kind === 'carried' ? allocations.get(each.problem) : undefined));
  const stage = inOrder.includes(undefined) ? 'greedy' : 'finish';
  return llc.run({ ...program, file: UNSEEN }, stage, module.write(inOrder), ...llcFlags);
}

/** By the same way through text as ours, so that nothing differs but the allocator. */
export function finishByLlvm(llc: Llc, program: Program, allocator: LlvmAllocator, ...llcFlags: string[]): Buffer {
  return llc.run({ ...program, file: UNSEEN }, allocator, program.module.write([]), ...llcFlags);
}

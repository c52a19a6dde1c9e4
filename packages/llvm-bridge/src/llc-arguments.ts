import { BridgeError } from './errors.js';
import { factsOf, type LlvmTarget } from './targets/targets.js';

/** Machine IR is no stable format, so the bridge serves one release. */
export const LLVM_VERSION = 22;

/** One of LLVM's own register allocators, as llc's `-regalloc` names it. */
export type LlvmAllocator = 'greedy' | 'basic' | 'pbqp';

/**
 * `select` turns IR into machine IR. `finish` turns machine IR that is all allocated into code, and an allocator's name
 * does so after it has allocated the functions that are not. `whole` turns IR into code with no stop.
 */
export type LlcStage = 'select' | 'finish' | 'whole' | LlvmAllocator;

/** The words for llc to run one stage: all but the input, the output and its kind. */
export function llcArguments(target: LlvmTarget, stage: LlcStage): string[] {
  const { triple, llc } = factsOf(target);
  const common = ['-O2', `-mtriple=${triple}`, '-relocation-model=pic', ...llc.always];
  // Variables then name registers, as on the other targets, and not the instructions that define them.
  const halves = [...common, '-experimental-debug-variable-locations=false', ...llc.halves];
  switch (stage) {
    case 'whole':
      return [...common, '-x=ir'];
    case 'select':
      return [...halves, '-x=ir', '-stop-before=greedy'];
    case 'finish':
      return [...halves, '-x=mir', `-start-after=${llc.lastOfAllocation}`];
    case 'greedy':
      return [...halves, '-x=mir', '-start-before=greedy'];
    case 'basic':
    case 'pbqp':
      return [...halves, '-x=mir', `-regalloc=${stage}`, `-start-after=${llc.lastOfSelection}`];
    default:
      throw new BridgeError(`llc has no stage \`${String(stage)}\``);
  }
}

/** The name that clang and llc have for the target. */
export function tripleOf(target: LlvmTarget): string {
  return factsOf(target).triple;
}

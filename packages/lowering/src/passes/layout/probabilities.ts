/** Static branch prediction, after Ball and Larus (1993). The first rule that applies decides. */
import type { Block, BlockId, Branch, Compare, Instruction, Operand, Terminator } from '@placement/ir';
import { exactLogarithm, isIntegerConstant } from '../clean/fold.js';
import type { Draft } from '../draft.js';
import type { ControlFlow } from '../flow/control-flow.js';
import type { Loops } from '../flow/loops.js';

/** An edge this unlikely leads to cold code. `__builtin_expect` gives 1 in 2001. */
export const COLD_PROBABILITY = 1 / 1000;
const NEVER = 1 / 65536;
const STAYS_IN_LOOP = 15 / 16;
const LIKELY = 5 / 8;
const EVEN = 1 / 2;

export function predictBranches(draft: Draft, flow: ControlFlow, loops: Loops): void {
  // A block is doomed if each path from it ends in `unreachable`, as after a call of `abort`.
  const doomed = new Array<boolean>(draft.blocks.length).fill(false);
  for (let index = flow.order.length - 1; index >= 0; index--) {
    const block = flow.order[index];
    const { terminator } = draft.blocks[block];
    doomed[block] = terminator.kind !== 'return' && areAllDoomed(flow.successors[block], doomed);
    if (terminator.kind !== 'branch') continue;
    const { whenTrue, whenFalse } = terminator;
    const loop = loops.loopOf[block];
    const probability =
      prefer(doomed[whenTrue], doomed[whenFalse], NEVER) ??
      terminator.probability ??
      prefer(loops.contains(loop, whenTrue), loops.contains(loop, whenFalse), STAYS_IN_LOOP) ??
      predictCondition(draft, draft.blocks[block], terminator, flow.predecessors[block]);
    terminator.probability = Math.min(Math.max(probability, NEVER), 1 - NEVER);
  }
}

function areAllDoomed(blocks: readonly BlockId[], doomed: readonly boolean[]): boolean {
  for (let index = 0; index < blocks.length; index++) if (!doomed[blocks[index]]) return false;
  return true;
}

/** Where just one edge has some property, gives the true edge's probability, that edge having `probability`. */
function prefer(onTrueEdge: boolean, onFalseEdge: boolean, probability: number): number | undefined {
  if (onTrueEdge === onFalseEdge) return undefined;
  return onTrueEdge ? probability : 1 - probability;
}

function predictCondition(draft: Draft, block: Block, { condition }: Branch, sources: readonly BlockId[]): number {
  // The second half of a split condition finds its compare in the block before.
  const before = sources.length === 1 ? draft.blocks[sources[0]] : block;
  const compare = nearbyDefinition(block, condition) ?? nearbyDefinition(before, condition);
  return compare?.kind === 'compare' ? predictCompare(draft, block, compare) : EVEN;
}

function predictCompare(draft: Draft, block: Block, { predicate, left, right }: Compare): number {
  if (predicate === 'funo') return NEVER;
  if (predicate === 'ford') return 1 - NEVER;
  if (predicate === 'foeq' || predicate === 'fueq') return 1 - LIKELY;
  if (predicate === 'fone' || predicate === 'fune') return LIKELY;
  const againstZero = isIntegerConstant(right) && (right.value === 0n || right.value === -1n);
  if (predicate === 'eq' || predicate === 'ne') {
    if (draft.typeOf(left) !== 'ptr' && (!againstZero || isFlag(nearbyDefinition(block, left)))) return EVEN;
    return predicate === 'ne' ? LIKELY : 1 - LIKELY;
  }
  // Negative numbers tend to be errors.
  if (!againstZero || predicate[0] !== 's') return EVEN;
  return predicate === 'sgt' || predicate === 'sge' ? LIKELY : 1 - LIKELY;
}

function isFlag(instruction: Instruction | undefined): boolean {
  if (instruction?.kind !== 'binary' || instruction.operator !== 'and') return false;
  return isIntegerConstant(instruction.right) && exactLogarithm(instruction.right.value) >= 0;
}

const NEARBY = 8;

function nearbyDefinition({ instructions }: Block, operand: Operand): Instruction | undefined {
  for (let index = instructions.length - 1; index >= 0 && index >= instructions.length - NEARBY; index--) {
    const instruction = instructions[index];
    const { kind } = instruction;
    if ((kind === 'compare' || kind === 'binary') && instruction.result === operand) return instruction;
  }
  return undefined;
}

/** The probability of the edge that is `flow.successors[block][edge]`. */
export function edgeProbability(terminator: Terminator, edge: number, edges: number): number {
  if (terminator.kind !== 'branch') return 1 / edges;
  const probability = terminator.probability ?? EVEN;
  return edge === 0 ? probability : 1 - probability;
}

import type { Binary, BlockId, Branch, Instruction, Operand, Select } from '@placement/ir';
import { isConstant } from '../clean/fold.js';
import type { Draft } from '../draft.js';
import { branch } from '../terminators.js';
import type { ControlFlow } from './control-flow.js';

interface Junction {
  readonly instruction: Binary | Select;
  readonly operator: 'and' | 'or';
  readonly first: Operand;
  readonly second: Operand;
}

/**
 * Turns a branch on `a and b`, or on `a or b`, into two branches, so that neither compare needs a register.
 * It splits a condition only if the branch is its one use and its own block makes it. Returns whether it split any.
 */
export function splitConditions(draft: Draft, flow: ControlFlow, useCounts: readonly number[]): boolean {
  const before = draft.blocks.length;
  for (let index = 0; index < flow.order.length; index++) {
    const block = flow.order[index];
    const { instructions, terminator } = draft.blocks[block];
    if (terminator.kind !== 'branch') continue;
    if (isJunctionIn(instructions, terminator.condition)) splitAll(draft, block, terminator, useCounts);
  }
  return draft.blocks.length > before;
}

function splitAll(draft: Draft, block: BlockId, terminator: Branch, useCounts: readonly number[]): void {
  const { instructions } = draft.blocks[block];
  const junctions = new Map<Operand, Junction>();
  for (let index = 0; index < instructions.length; index++) {
    const junction = junctionOf(instructions[index]);
    if (junction === undefined || useCounts[junction.instruction.result] !== 1) continue;
    junctions.set(junction.instruction.result, junction);
  }
  const absorbed = new Set<Instruction>();
  const pending = [terminator];
  for (let current = pending.pop(); current !== undefined; current = pending.pop()) {
    const junction = junctions.get(current.condition);
    if (junction === undefined) continue;
    absorbed.add(junction.instruction);
    const second = splitBranch(current, junction, draft.blocks.length);
    draft.addBlock(second, block);
    pending.push(current, second);
  }
  draft.blocks[block].instructions = instructions.filter((each) => !absorbed.has(each));
}

function isJunctionIn(instructions: readonly Instruction[], condition: Operand): boolean {
  for (let index = instructions.length - 1; index >= 0; index--) {
    const step = instructions[index];
    const { kind } = step;
    if (kind === 'compare' && step.result === condition) return false;
    if ((kind === 'binary' || kind === 'select') && step.result === condition) return junctionOf(step) !== undefined;
  }
  return false;
}

/** Meaningful only for an instruction that gives an `i1`. */
function junctionOf(instruction: Instruction): Junction | undefined {
  if (instruction.kind === 'binary') {
    const { operator, left, right } = instruction;
    return operator === 'and' || operator === 'or' ? { instruction, operator, first: left, second: right } : undefined;
  }
  if (instruction.kind !== 'select') return undefined;
  const { condition: first, whenTrue, whenFalse } = instruction;
  if (isConstant(whenFalse, 0n)) return { instruction, operator: 'and', first, second: whenTrue };
  return isConstant(whenTrue, -1n) ? { instruction, operator: 'or', first, second: whenFalse } : undefined;
}

/** Leaves the first test in `original`, and gives the second, for block `next`. Each takes half the early exit. */
function splitBranch(original: Branch, { operator, first, second }: Junction, next: number): Branch {
  const { whenTrue, whenFalse, probability, position } = original;
  const rest = branch(second, whenTrue, whenFalse, undefined, position);
  original.condition = first;
  if (operator === 'and') original.whenTrue = next;
  else original.whenFalse = next;
  if (probability !== undefined) {
    original.probability = operator === 'and' ? (1 + probability) / 2 : probability / 2;
    rest.probability = operator === 'and' ? (2 * probability) / (1 + probability) : probability / (2 - probability);
  }
  return rest;
}

import type { Block, BlockId, Phi, Return, Terminator } from '@placement/ir';
import type { Draft } from '../draft.js';
import { identity, type ControlFlow } from '../flow/control-flow.js';
import { jump, retarget, returning, unreachable } from '../terminators.js';
import { isConstant } from './fold.js';

// Each of these passes returns whether it changed an edge.

/** Sends each edge past empty blocks, where the block beyond has no phi. Landing blocks stay. */
export function threadEmptyBlocks(draft: Draft, flow: ControlFlow): boolean {
  const destination = identity(draft.blocks.length);
  let found = false;
  for (let index = flow.order.length - 1; index > 0; index--) {
    const block = flow.order[index];
    const { phis, instructions, terminator } = draft.blocks[block];
    if (terminator.kind !== 'jump' || instructions.length > 0 || phis.length > 0) continue;
    if (draft.blocks[terminator.target].phis.length > 0) continue;
    destination[block] = destination[terminator.target];
    found = true;
  }
  if (!found) return false;
  for (let index = 0; index < flow.order.length; index++) {
    const { terminator } = draft.blocks[flow.order[index]];
    if (terminator.kind !== 'indirectJump') retarget(terminator, destination);
  }
  return true;
}

/** Joins a block to the one that it jumps to, where nothing else goes there. */
export function mergeChains(draft: Draft, flow: ControlFlow): boolean {
  let changed = false;
  for (let index = 0; index < flow.order.length; index++) {
    const id = flow.order[index];
    const block = draft.blocks[id];
    while (block.terminator.kind === 'jump') {
      const { target, position } = block.terminator;
      const next = draft.blocks[target];
      if (flow.predecessors[target].length > 1 || next.phis.length > 0) break;
      for (let at = 0; at < next.instructions.length; at++) block.instructions.push(next.instructions[at]);
      block.terminator = next.terminator;
      next.terminator = unreachable(position);
      draft.origins.set(id, target);
      changed = true;
    }
  }
  return changed;
}

/** Where a tail call is followed by a jump to a block that only returns, returns at once, so the call can be a jump. */
export function returnAfterTailCalls(draft: Draft, flow: ControlFlow): boolean {
  let changed = false;
  for (let index = 0; index < flow.order.length; index++) {
    const id = flow.order[index];
    const { phis, instructions, terminator } = draft.blocks[id];
    if (terminator.kind !== 'return' || instructions.length > 0) continue;
    const sources = flow.predecessors[id];
    for (let way = 0; way < sources.length; way++) {
      const source = draft.blocks[sources[way]];
      if (source.terminator.kind === 'jump' && returnAfterTailCall(source, way, phis, terminator)) changed = true;
    }
  }
  return changed;
}

/** `way` says which input of the phis is the source's. */
function returnAfterTailCall(source: Block, way: number, phis: readonly Phi[], { values, position }: Return): boolean {
  const call = source.instructions.at(-1);
  if (call?.kind !== 'call' || !call.tail) return false;
  const returned = values.map((value) => phis.find((phi) => phi.result === value)?.values[way] ?? value);
  if (returned.some((value, index) => value !== call.results[index])) return false;
  source.terminator = returning(returned, position);
  return true;
}

/** A branch with one target for both outcomes becomes a jump, and so does a branch or a switch on a constant. */
export function dropIdleBranches(draft: Draft, flow: ControlFlow): boolean {
  let changed = false;
  for (let index = 0; index < flow.order.length; index++) {
    const id = flow.order[index];
    const { terminator } = draft.blocks[id];
    const hasOneTarget = terminator.kind === 'branch' && terminator.whenTrue === terminator.whenFalse;
    const target = hasOneTarget ? terminator.whenTrue : knownTarget(terminator);
    if (target === undefined) continue;
    draft.blocks[id].terminator = jump(target, terminator.position);
    changed = true;
  }
  return changed;
}

/** Where a branch or a switch goes, if its operand is a constant. */
export function knownTarget(terminator: Terminator): BlockId | undefined {
  if (terminator.kind === 'branch') {
    const { condition, whenTrue, whenFalse } = terminator;
    if (typeof condition === 'number') return undefined;
    return isConstant(condition, 0n) ? whenFalse : whenTrue;
  }
  if (terminator.kind !== 'switch') return undefined;
  const { value, cases, otherwise } = terminator;
  if (typeof value === 'number' || value.kind !== 'integer') return undefined;
  for (const entry of cases) if (entry.value === value.value) return entry.target;
  return otherwise;
}

import { NONE } from '@placement/contracts';
import { type BlockId, isCall, isLocal, Op, type SsaFunction, type SsaOperand } from '@placement/ir';
import type { Scanner } from '../syntax/scanner.js';

/** The blocks that control can reach, where a branch on a constant goes one way. */
function reachableBlocks(ssa: SsaFunction): Set<BlockId> {
  const reached = new Set<BlockId>([0]);
  for (const block of reached) {
    const terminator = ssa.terminatorOf(block);
    const condition = ssa.opOf(terminator) === Op.Branch ? ssa.numberOf(ssa.conditionOf(terminator)) : undefined;
    if (condition !== undefined) reached.add(ssa.target(terminator, condition === 0 ? 1 : 0));
    else for (const target of ssa.targetsOf(terminator)) reached.add(target);
  }
  return reached;
}

/** Empty for a call through a pointer. */
export function nameOfCallee(ssa: SsaFunction, callee: SsaOperand): string {
  const constant = isLocal(callee) ? undefined : ssa.constantOf(callee);
  return constant?.kind === 'symbol' ? constant.symbol : '';
}

/** C's attribute `error` has the back end report each call that is left, with the callee's message. */
export function refuseForbiddenCalls(scanner: Scanner, ssa: SsaFunction, messages: ReadonlyMap<string, string>): void {
  if (messages.size === 0) return;
  for (const block of reachableBlocks(ssa)) {
    for (let step = ssa.firstStep(block); step !== NONE; step = ssa.next(step)) {
      const name = isCall(ssa.opOf(step)) ? nameOfCallee(ssa, ssa.calleeOf(step)) : '';
      const message = messages.get(name);
      if (message !== undefined) throw scanner.error(`@${name} must not be called: ${message}`, ssa.positionOf(step));
    }
  }
}

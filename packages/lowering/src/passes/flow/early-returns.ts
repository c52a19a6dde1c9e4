import { NONE } from '@placement/contracts';
import { type BlockId, Op, type SsaFunction, type StepId, StepWriter } from '@placement/ir';
import type { Draft } from '../draft.js';

const MOST_TESTS = 4;

/**
 * Gives each of the tests that a function starts with a return of its own, if it would share a phi with code that calls.
 * That phi may get a callee-saved register, and then the early exit would need the frame.
 */
export function returnEarly(draft: Draft): void {
  const { ssa } = draft;
  if (ssa.countMade(Op.Call) === 0 || ssa.header.stackProtector === true || !isTest(ssa, 0)) return;
  const { flow } = draft;
  const exits: { from: BlockId; way: number }[] = [];
  let block = 0;
  while (exits.length < MOST_TESTS && isTest(ssa, block)) {
    const [one, other] = [flow.successor(block, 0), flow.successor(block, 1)];
    const leads = (arm: BlockId): boolean =>
      flow.onlyPredecessor(arm) === block &&
      flow.successorCount(arm) === 1 &&
      !calls(ssa, arm) &&
      onlyReturns(ssa, flow.successor(arm, 0));
    const way = onlyReturns(ssa, one) || leads(one) ? 0 : onlyReturns(ssa, other) || leads(other) ? 1 : NONE;
    if (way === NONE) break;
    const [leaving, staying] = way === 0 ? [one, other] : [other, one];
    if (flow.onlyPredecessor(staying) !== block) break;
    exits.push(onlyReturns(ssa, leaving) ? { from: block, way } : { from: leaving, way: 0 });
    block = staying;
  }
  for (const { from, way } of exits) copyReturn(draft, from, way);
}

function isTest(ssa: SsaFunction, block: BlockId): boolean {
  return ssa.opOf(ssa.terminatorOf(block)) === Op.Branch && !calls(ssa, block);
}

function calls(ssa: SsaFunction, block: BlockId): boolean {
  let step: StepId = ssa.firstStep(block);
  while (step !== NONE && ssa.opOf(step) !== Op.Call) step = ssa.next(step);
  return step !== NONE;
}

function onlyReturns(ssa: SsaFunction, block: BlockId): boolean {
  return ssa.opOf(ssa.afterPhis(block)) === Op.Return;
}

function copyReturn(draft: Draft, from: BlockId, way: number): void {
  const { ssa } = draft;
  const terminator = ssa.terminatorOf(from);
  const shared = ssa.target(terminator, way);
  const exit = ssa.terminatorOf(shared);
  if (!ssa.hasPhis(shared) || ssa.opOf(terminator) > Op.Branch) return;
  const values = ssa.argumentsOf(exit);
  for (let phi = ssa.firstStep(shared); phi !== exit; phi = ssa.next(phi)) {
    const input = ssa.operand(phi, ssa.targetsOf(phi).indexOf(from));
    for (let index = 0; index < values.length; index++)
      if (ssa.operand(exit, index) === ssa.result(phi)) values[index] = input;
  }
  const own = draft.addBlock(from);
  new StepWriter(ssa).before(exit).atEnd(own).return(values);
  ssa.setTarget(terminator, way, own);
}

import { newIntegers, NONE } from '@placement/contracts';
import { isLocal, type SsaFunction, type StepId } from '@placement/ir';
import type { ControlFlow } from '../flow/control-flow.js';
import { Loops, WHOLE_FUNCTION } from '../flow/loops.js';

/**
 * An expansion often works on one operand alone, as when it flips the signs of a limit to compare with. This moves such
 * a step out of its loop if the loop does not change the operand. The front end has done so for its own steps.
 */
export function hoistInvariants(ssa: SsaFunction, flow: ControlFlow, expansions: readonly StepId[]): void {
  const loops = new Loops(flow);
  const candidates = expansions.filter((step) => loops.loopOf[ssa.blockOf(step)] !== WHOLE_FUNCTION);
  if (candidates.length === 0) return;
  const preheaders = loops.preheaders();
  // A parameter's is the entry.
  const homes = newIntegers(ssa.localCount);
  for (let step = 0; step < ssa.stepCount; step++) {
    if (ssa.blockOf(step) === NONE) continue;
    for (let index = 0; index < ssa.resultCount(step); index++) homes[ssa.resultAt(step, index)] = ssa.blockOf(step);
  }
  for (const step of candidates) {
    const loop = loops.loopOf[ssa.blockOf(step)];
    const preheader = preheaders[ssa.blockOf(step)];
    const end = ssa.terminatorOf(preheader);
    // The block before a loop may be in another, or define an operand by its terminator.
    if (!loops.contains(loops.loopOf[preheader], loop) || ssa.resultCount(end) > 0) continue;
    const isInvariant = ssa.argumentsOf(step).every((input) => !isLocal(input) || !loops.contains(loop, homes[input]));
    if (!isInvariant) continue;
    ssa.moveBefore(step, end);
    homes[ssa.result(step)] = preheader;
  }
}

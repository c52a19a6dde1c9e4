/**
 * `freeze` makes each use of a value see the same bits. A local has that anyway, unless it is computed from something
 * undefined, which later passes may take for one thing here and another there. So `freeze` is no step: it gives each
 * undefined thing that its operand comes from a value.
 */
import { newIntegers, NONE } from '@placement/contracts';
import { ANY_LANE, isCall, isLocal, Op, type SsaFunction, type StepId } from '@placement/ir';
import type { FunctionReader } from './function-reader.js';
import type { Value } from './value.js';

export function freeze({ emit, frozen }: FunctionReader, { type, parts }: Value): Value {
  for (const part of parts) frozen.push(part);
  return { type, parts: parts.map((part) => (emit.ssa.isUndefined(part) ? emit.zero(emit.typeOf(part)) : part)) };
}

/** It waits for the whole body, since a phi may take a value from further down. */
export function settleFrozen({ ssa, emit, scope, frozen }: FunctionReader): void {
  if (frozen.length === 0) return;
  const definitions = newIntegers(ssa.localCount).fill(NONE);
  for (let step = 0; step < ssa.stepCount; step++) {
    for (let index = ssa.resultCount(step) - 1; index >= 0; index--) definitions[ssa.resultAt(step, index)] = step;
  }
  const isSettled = newIntegers(ssa.stepCount);
  const pending = frozen.map((part) => scope.replacementOf(part));
  for (let operand = pending.pop(); operand !== undefined; operand = pending.pop()) {
    const step = isLocal(operand) ? definitions[operand] : NONE;
    if (step === NONE || isSettled[step]++ > 0 || isCall(ssa.opOf(step))) continue;
    if (ssa.opOf(step) === Op.Load) {
      // Lowering would turn a frame object into locals, and what was never stored into an undefined one.
      if (ssa.accessOf(step) === 'plain' && mayLieInFrame(ssa, definitions, step)) ssa.setDetail(step, 0, 'volatile');
      continue;
    }
    if (ssa.opOf(step) === Op.Shuffle) {
      const lanes = ssa.lanesOf(step).map((lane) => (lane === ANY_LANE ? 0 : lane));
      ssa.setDetail(step, 0, lanes);
    }
    for (let index = 0; index < ssa.operandCount(step); index++) {
      const input = ssa.operand(step, index);
      if (ssa.isUndefined(input)) ssa.setOperand(step, index, emit.zero(ssa.typeOf(input)));
      else pending.push(input);
    }
  }
}

function mayLieInFrame(ssa: SsaFunction, definitions: Int32Array, load: StepId): boolean {
  for (let user = load; ;) {
    const address = ssa.operand(user, 0);
    const step = isLocal(address) ? definitions[address] : NONE;
    if (step === NONE) return false;
    // In unreachable code, the way through later steps may be a circle.
    if (step >= user || ssa.opOf(step) === Op.Reserve) return true;
    if (ssa.opOf(step) !== Op.Address) return false;
    user = step;
  }
}

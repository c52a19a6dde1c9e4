/**
 * C never evaluates the operand of `__builtin_constant_p` or `__builtin_object_size`. clang emits its code all the same,
 * for the back end to drop. But `debug` keeps unused values, so a load or a division there could fault.
 */
import { Effect, Op, type SsaOperand, type StepId } from '@placement/ir';
import type { FunctionReader } from './function-reader.js';

/** A step becomes a copy and is not removed, as debug records stand among the steps by their indices. */
export function blankUnevaluated({ ssa, notes, unevaluated }: FunctionReader): void {
  if (unevaluated.length === 0) return;
  const definitions = new Map<SsaOperand, StepId>();
  const uses = new Map<SsaOperand, number>();
  const count = (operand: SsaOperand, change: number) => uses.set(operand, (uses.get(operand) ?? 0) + change);
  for (let step = 0; step < ssa.stepCount; step++) {
    for (let index = 0; index < ssa.operandCount(step); index++) count(ssa.operand(step, index), 1);
    const op = ssa.opOf(step);
    if (ssa.effectOf(step) === Effect.OrdersLoads || op === Op.Reserve || op === Op.Alloca) continue;
    for (const result of ssa.resultsOf(step)) definitions.set(result, step);
  }
  // A debugger must still show the right value.
  for (const { parts } of notes?.readRecords() ?? [])
    for (const part of parts) if (typeof part === 'number') count(part, 1);

  for (const operand of unevaluated) {
    const step = definitions.get(operand);
    if (step === undefined || ssa.resultsOf(step).some((result) => (uses.get(result) ?? 0) > 0)) continue;
    for (const result of ssa.resultsOf(step)) definitions.delete(result);
    for (const input of ssa.argumentsOf(step)) {
      count(input, -1);
      unevaluated.push(input);
    }
    if ([Op.Phi, Op.Intrinsic, Op.Assembly].includes(ssa.opOf(step))) continue;
    ssa.setOp(step, Op.Copy);
    ssa.resize(step, 1, 0);
    ssa.setOperand(step, 0, ssa.undefinedValue(ssa.typeOf(operand)));
  }
}

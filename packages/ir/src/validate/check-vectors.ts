import { ANY_LANE } from '../instructions.js';
import type { StepId } from '../ssa/step-table.js';
import { isVector, laneCountOf, laneTypeOf, vectorType } from '../types.js';
import type { FunctionChecker } from './function-checker.js';

export function checkShuffle(checker: FunctionChecker, step: StepId): void {
  const { ssa } = checker;
  const type = checker.use(ssa.leftOf(step));
  checker.useAs(ssa.rightOf(step), type);
  if (!isVector(type)) return checker.fail(`\`shuffle\` does not work on ${type}`);
  const lanes = ssa.lanesOf(step);
  const end = 2 * laneCountOf(type);
  const stray = lanes.find((lane) => lane < ANY_LANE || lane >= end);
  if (stray !== undefined) checker.fail(`two vectors of type ${type} have the lanes 0 to ${end - 1}, and no ${stray}`);
  checker.defineAs(ssa.result(step), vectorType(lanes.length, laneTypeOf(type)));
}

/** Only the target knows its types. */
export function checkTargetIntrinsic(checker: FunctionChecker, step: StepId): void {
  const { ssa } = checker;
  const types = ssa.argumentsOf(step).map((operand) => checker.use(operand));
  types.push(...ssa.resultsOf(step).map((result) => checker.define(result)));
  if (types.includes('ref')) checker.fail("a target's intrinsic neither takes nor gives a ref");
}

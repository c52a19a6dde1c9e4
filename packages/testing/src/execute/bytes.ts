import { type Machine, NONE, type OperandId, type Problem } from '@placement/contracts';

/** A run follows each byte apart only where the Problem has parts. Otherwise one step covers a whole value. */
export function strideOf(problem: Problem): number {
  return problem.columns.operandPartClass === undefined ? 64 : 1;
}

/** The bytes of its value that the operand reads or writes. */
export function bytesOf(
  machine: Machine | undefined,
  problem: Problem,
  operand: OperandId,
): [from: number, to: number] {
  const classId = problem.columns.operandPartClass?.[operand] ?? NONE;
  if (classId === NONE) return [0, problem.sizeOf(problem.valueOf(operand))];
  if (machine === undefined) throw new RangeError('a Problem that has parts can be run only with its Machine');
  const from = problem.columns.operandPartOffset?.[operand] ?? 0;
  return [from, from + machine.classes[classId].size];
}

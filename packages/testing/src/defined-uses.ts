import { type BlockId, NONE, type Problem, type ValueId } from '@placement/contracts';
import { between } from '@placement/contracts/internal';

/** Whether each use is defined on every path. It keeps a set for each block, so it suits small Problems. */
export function definesEachUse(problem: Problem): boolean {
  const definedBefore = new Map<BlockId, Set<ValueId>>([[0, new Set()]]);
  const pending: BlockId[] = [0];
  for (const block of pending) {
    const defined = new Set(definedBefore.get(block));
    for (let index = 0; index < problem.parameterCount(block); index++) defined.add(problem.parameterOf(block, index));
    for (let at = problem.firstInstruction(block); at < problem.endInstruction(block); at++) {
      const operands = between(problem.firstOperand(at), problem.endOperand(at));
      if (operands.some((operand) => !problem.isDef(operand) && !defined.has(problem.valueOf(operand)))) return false;
      for (const operand of operands) defined.add(problem.valueOf(operand));
    }
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
      const target = problem.targetOf(edge);
      const given = between(0, problem.parameterCount(target)).map((index) => problem.argumentOf(edge, index));
      const last = problem.terminatorOf(block);
      const lost = between(problem.firstOperand(last), problem.endOperand(last))
        .filter((def) => problem.edgeOf(def) !== NONE && problem.edgeOf(def) !== edge)
        .map((def) => problem.valueOf(def));
      const arrives = (value: ValueId): boolean => defined.has(value) && !lost.includes(value);
      if (!given.every(arrives)) return false;
      const known = definedBefore.get(target);
      const common = new Set([...(known ?? defined)].filter(arrives));
      if (common.size === known?.size) continue;
      definedBefore.set(target, common);
      pending.push(target);
    }
  }
  return true;
}

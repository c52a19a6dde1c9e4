import { AllocationError, type BlockId, type InstructionId, type Problem, SetPool } from '@placement/contracts';
import { type EdgeId, NONE, type ValueId } from '@placement/contracts';
import type { LiveSets } from './live-sets.js';

/** Names a value that is live into the entry, and a read of it that some path reaches with no def. */
export function undefinedValue(problem: Problem, { pool, liveIn, exposure }: LiveSets): AllocationError {
  pool.compare(liveIn[0], SetPool.EMPTY);
  const [member] = pool.differing;
  const value = exposure.values[member];
  const reached = new Set<BlockId>([0]);
  let reader: BlockId = 0;
  for (reader of reached) {
    if (exposure.reads.subarray(exposure.readStart[reader], exposure.readStart[reader + 1]).includes(member)) break;
    for (let edge = problem.firstEdge(reader); edge < problem.endEdge(reader); edge++) {
      if (pool.has(liveIn[problem.targetOf(edge)], member)) reached.add(problem.targetOf(edge));
    }
  }
  const reason = `some path from the entry gets here without defining ${problem.describeValue(value)}`;
  return new AllocationError('undefined-value', problem, firstRead(problem, reader, value), reason);
}

/** Dataflow takes a def for one edge to hold on them all, so what the others need of it is checked here. */
export function requireDefinedOnEdges(problem: Problem, sets: LiveSets): void {
  for (const block of problem.flow.reversePostorder) {
    const at = problem.terminatorOf(block);
    for (let def = problem.firstOperand(at); def < problem.endOperand(at); def++) {
      if (problem.edgeOf(def) === NONE) continue;
      const value = problem.valueOf(def);
      for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
        if (isDefinedOn(problem, edge, value) || !isNeededOn(problem, sets, edge, value)) continue;
        const target = problem.describeBlock(problem.targetOf(edge));
        const reason = `${problem.describeValue(value)} is defined for another edge alone, but ${target} needs it`;
        throw new AllocationError('undefined-value', problem, at, reason);
      }
    }
  }
}

function isDefinedOn(problem: Problem, edge: EdgeId, value: ValueId): boolean {
  const at = problem.terminatorOf(problem.flow.sourceOf(edge));
  for (let def = problem.firstOperand(at); def < problem.endOperand(at); def++) {
    if (problem.valueOf(def) === value && problem.edgeOf(def) === edge) return true;
  }
  return false;
}

function isNeededOn(problem: Problem, { pool, liveIn, exposure }: LiveSets, edge: EdgeId, value: ValueId): boolean {
  const target = problem.targetOf(edge);
  for (let index = 0; index < problem.parameterCount(target); index++) {
    if (problem.argumentOf(edge, index) === value) return true;
  }
  const member = exposure.memberOf(value);
  return member !== NONE && pool.has(liveIn[target], member);
}

/** If no operand reads it, an edge does. */
function firstRead(problem: Problem, block: BlockId, value: ValueId): InstructionId {
  const last = problem.terminatorOf(block);
  for (
    let operand = problem.firstOperand(problem.firstInstruction(block));
    operand < problem.endOperand(last);
    operand++
  ) {
    if (problem.valueOf(operand) === value) return problem.flow.instructionOf(operand);
  }
  return last;
}

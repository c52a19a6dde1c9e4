import { AllocationError, type BlockId, type InstructionId, type Problem, SetPool } from '@placement/contracts';
import type { ValueId } from '@placement/contracts';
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

import { type BlockId, earlyPoint, firstAbove, InstructionTrait, newBytes } from '@placement/contracts';
import type { Point, Problem } from '@placement/contracts';
import type { Piece } from './piece.js';
import type { Ranges } from './ranges.js';

/** The calls that run so often that a store and a reload around one cost more than some amount. */
export class HotCalls {
  private readonly earlyPoints: Point[] = [];

  constructor({ columns, flow }: Problem, blockRate: Float64Array, leastRate: number) {
    const { instructionTraits } = columns;
    for (let at = 0; at < instructionTraits.length; at++) {
      const isCall = (instructionTraits[at] & InstructionTrait.Call) !== 0;
      if (isCall && blockRate[flow.blockOf(at)] >= leastRate) this.earlyPoints.push(earlyPoint(at));
    }
  }

  areCrossedBy(piece: Piece, { from, to }: Ranges): boolean {
    const { earlyPoints } = this;
    for (let range = piece.firstRange; range < piece.endRange; range++) {
      const call = firstAbove(earlyPoints, 0, earlyPoints.length, from[range] - 1);
      if (call < earlyPoints.length && earlyPoints[call] + 1 < to[range]) return true;
    }
    return false;
  }
}

/** Whether each path from the entry to an exit makes a call. A tail call is an exit. */
export function alwaysCalls(problem: Problem): boolean {
  const isSeen = newBytes(problem.blockCount);
  const waiting: BlockId[] = [0];
  isSeen[0] = 1;
  for (let block = waiting.pop(); block !== undefined; block = waiting.pop()) {
    const isExit = problem.firstEdge(block) === problem.endEdge(block);
    const end = isExit ? problem.terminatorOf(block) : problem.endInstruction(block);
    let at = problem.firstInstruction(block);
    while (at < end && !problem.instructionIs(at, InstructionTrait.Call)) at++;
    if (at < end) continue;
    if (isExit) return false;
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
      const target = problem.targetOf(edge);
      if (isSeen[target] === 0) waiting.push(target);
      isSeen[target] = 1;
    }
  }
  return true;
}

import { earlyPoint, firstAbove, InstructionTrait, type Point, type Problem } from '@placement/contracts';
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

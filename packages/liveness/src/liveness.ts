import { type BlockId, doubled, earlyPoint, latePoint, Liveness, newIntegers, ownIntegers } from '@placement/contracts';
import { type Point, type Problem, Role, type SetId, SetPool, type ValueId } from '@placement/contracts';
import { LiveSets } from './live-sets.js';
import { requireDefinedOnEdges, undefinedValue } from './undefined-value.js';

/**
 * Exact live ranges. Dataflow finds what is live between blocks, and one sweep down the function then opens a range at
 * each def and stretches it to each use. Where two blocks meet, only the values in which their sets differ open or
 * close, so the work is in the operands and the ranges, and not in the blocks that a value lives through.
 *
 * Throws an `AllocationError` where some path reaches a use with no def.
 */
export function computeLiveness(problem: Problem): Liveness {
  const sets = new LiveSets(problem);
  if (sets.liveIn[0] !== SetPool.EMPTY) throw undefinedValue(problem, sets);
  if (problem.hasRareColumns) requireDefinedOnEdges(problem, sets);
  const sweep = new RangeSweep(problem, sets);
  let live = SetPool.EMPTY;
  for (let block = 0; block < problem.blockCount; block++) {
    sweep.crossBorder(earlyPoint(problem.firstInstruction(block)), live, sets.liveIn[block]);
    if (problem.flow.isReachable(block)) sweep.sweepBlock(block);
    live = sets.liveOut[block];
  }
  sweep.crossBorder(earlyPoint(problem.instructionCount), live, SetPool.EMPTY);
  return sweep.byValue();
}

enum RangeCell {
  From,
  To,
  /** The value's range before this one. */
  Previous,
  Count,
}

class RangeSweep {
  /** By value. The range at cell 0 stands for none. */
  private readonly latest: Int32Array;
  private cells: Int32Array;
  private used: number = RangeCell.Count;

  constructor(
    private readonly problem: Problem,
    private readonly sets: LiveSets,
  ) {
    this.latest = newIntegers(problem.valueCount);
    this.cells = newIntegers((problem.valueCount + problem.blockCount + 1) * RangeCell.Count);
  }

  crossBorder(point: Point, before: SetId, after: SetId): void {
    const { pool, exposure } = this.sets;
    for (let index = pool.compare(before, after) - 1; index >= 0; index--) {
      const member = pool.differing[index];
      if (member >= 0) this.stretch(exposure.values[member], point);
      else if (this.reachOf(exposure.values[~member]) !== point) this.open(exposure.values[~member], point, point);
    }
  }

  sweepBlock(block: BlockId): void {
    const { problem, latest } = this;
    const { operandValue, operandRole, instructionOperandStart } = problem.columns;
    const { blockParameterStart, parameterValue, edgeArgumentStart, argumentValue } = problem.columns;
    const { operandInstruction } = problem.flow;
    const first = problem.firstInstruction(block);
    const end = problem.endInstruction(block);
    for (let index = blockParameterStart[block]; index < blockParameterStart[block + 1]; index++) {
      this.open(parameterValue[index], earlyPoint(first), latePoint(first));
    }
    for (let operand = instructionOperandStart[first], last = instructionOperandStart[end]; operand < last; operand++) {
      const value = operandValue[operand];
      const role: Role = operandRole[operand];
      const late = latePoint(operandInstruction[operand]);
      if (role === Role.Use) {
        const { cells } = this;
        const range = latest[value];
        // The instruction's own def of the value may have been listed first.
        const read = cells[range + RangeCell.From] === late ? cells[range + RangeCell.Previous] : range;
        // So may a late use of it.
        if (cells[read + RangeCell.To] < late) cells[read + RangeCell.To] = late;
      } else if (role === Role.Def) this.open(value, late, late + 1);
      // Only a block parameter and an early def of the same value can start at one point.
      else if (role === Role.LateUse || this.reachOf(value) === late) this.stretch(value, late + 1);
      else this.open(value, late - 1, late + 1);
    }
    const endArgument = edgeArgumentStart[problem.endEdge(block)];
    for (let index = edgeArgumentStart[problem.firstEdge(block)]; index < endArgument; index++) {
      this.stretch(argumentValue[index], earlyPoint(end));
    }
  }

  byValue(): Liveness {
    const { latest, cells } = this;
    let left = this.used / RangeCell.Count - 1;
    const [valueRangeStart, rangeFrom, rangeTo] = ownIntegers(latest.length + 1, left, left);
    for (let value = latest.length - 1; value >= 0; value--) {
      valueRangeStart[value + 1] = left;
      for (let range = latest[value]; range !== 0; range = cells[range + RangeCell.Previous]) {
        rangeFrom[--left] = cells[range + RangeCell.From];
        rangeTo[left] = cells[range + RangeCell.To];
      }
    }
    return new Liveness({ valueRangeStart, rangeFrom, rangeTo });
  }

  private reachOf(value: ValueId): Point {
    return this.cells[this.latest[value] + RangeCell.To];
  }

  private stretch(value: ValueId, to: Point): void {
    this.cells[this.latest[value] + RangeCell.To] = to;
  }

  private open(value: ValueId, from: Point, to: Point): void {
    const { latest, used: range } = this;
    if (range === this.cells.length) this.cells = doubled(this.cells);
    const { cells } = this;
    this.used = range + RangeCell.Count;
    cells[range + RangeCell.From] = from;
    cells[range + RangeCell.To] = to;
    cells[range + RangeCell.Previous] = latest[value];
    latest[value] = range;
  }
}

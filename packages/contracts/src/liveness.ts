import * as z from 'zod/mini';
import { type Fault, firstAbove, lengthFault, lengthOf, requireFit, startsFault } from './columns.js';
import { earlyPoint, instructionAt, type InstructionId, NONE, type Point, type RangeId, type ValueId } from './ids.js';
import type { Problem } from './problem.js';
import { ColumnsCheck, integerColumn, type ShapeOf } from './schema-check.js';

/** A Liveness as it is stored. A value's ranges run from its entry in `valueRangeStart` up to the next. */
export type LivenessColumns = {
  valueRangeStart: Int32Array;
  rangeFrom: Int32Array;
  rangeTo: Int32Array;
};

const columns = z.strictObject({
  valueRangeStart: integerColumn,
  rangeFrom: integerColumn,
  rangeTo: integerColumn,
} satisfies ShapeOf<LivenessColumns>);

export const livenessCheck = new ColumnsCheck(
  columns,
  (data) =>
    lengthFault('rangeTo', data.rangeTo, data.rangeFrom.length) ??
    startsFault('valueRangeStart', data.valueRangeStart, data.rangeFrom.length) ??
    orderFault(data),
);

function orderFault({ valueRangeStart, rangeFrom, rangeTo }: LivenessColumns): Fault {
  for (let value = 0; value + 1 < valueRangeStart.length; value++) {
    let reached = 0;
    for (let range = valueRangeStart[value]; range < valueRangeStart[value + 1]; range++) {
      if (rangeFrom[range] < reached || rangeTo[range] <= rangeFrom[range]) {
        return `the ranges of value ${value} must be sorted, disjoint and not empty`;
      }
      reached = rangeTo[range];
    }
  }
  return undefined;
}

/**
 * Each value's sorted, disjoint ranges of points, from `from` up to and not including `to`.
 *
 * A use covers its instruction's early point, a def the late point, and a late use or an early def both. A block
 * parameter starts at its block's first point, and an edge argument lasts through its terminator. Each def starts a new
 * range, even where one ends at that point, so that `x = call x` does not cross the call.
 */
export class Liveness {
  private readonly valueRangeStart: Int32Array;
  private readonly rangeFrom: Int32Array;
  private readonly rangeTo: Int32Array;
  readonly rangeCount: number;

  constructor(readonly columns: LivenessColumns) {
    this.valueRangeStart = columns.valueRangeStart;
    this.rangeFrom = columns.rangeFrom;
    this.rangeTo = columns.rangeTo;
    this.rangeCount = lengthOf('Liveness', 'rangeFrom', columns.rangeFrom);
  }

  /** The value's ranges run from this one up to `endRange`. */
  firstRange(value: ValueId): RangeId {
    return this.valueRangeStart[value];
  }

  endRange(value: ValueId): RangeId {
    return this.valueRangeStart[value + 1];
  }

  from(range: RangeId): Point {
    return this.rangeFrom[range];
  }

  /** The first point after the range. */
  to(range: RangeId): Point {
    return this.rangeTo[range];
  }

  /** The range holds both points of each instruction from this one up to `endCrossed`. */
  firstCrossed(range: RangeId): InstructionId {
    return instructionAt(this.from(range) + 1);
  }

  endCrossed(range: RangeId): InstructionId {
    return instructionAt(this.to(range));
  }

  /** False for a value that no reachable code mentions. */
  isEverLive(value: ValueId): boolean {
    return this.firstRange(value) < this.endRange(value);
  }

  /** The value's first range that ends after the point, or `endRange(value)`. */
  rangeReaching(value: ValueId, point: Point): RangeId {
    return firstAbove(this.rangeTo, this.firstRange(value), this.endRange(value), point);
  }

  /** The value's range that holds the point, or `NONE`. */
  rangeAt(value: ValueId, point: Point): RangeId {
    const range = this.rangeReaching(value, point);
    return range < this.endRange(value) && this.from(range) <= point ? range : NONE;
  }

  covers(value: ValueId, point: Point): boolean {
    return this.rangeAt(value, point) !== NONE;
  }

  /** Whether one range holds both of the instruction's points. */
  crosses(value: ValueId, instruction: InstructionId): boolean {
    const range = this.rangeAt(value, earlyPoint(instruction));
    return range !== NONE && this.to(range) >= earlyPoint(instruction + 1);
  }
}

/** Throws a `ContractError` unless the Liveness is well formed, and has this Problem's values and points. */
export function validateLiveness(problem: Problem, liveness: Liveness): void {
  const data = livenessCheck.require('Liveness', liveness.columns);
  requireFit('Liveness', lengthFault('valueRangeStart', data.valueRangeStart, problem.valueCount + 1));
}

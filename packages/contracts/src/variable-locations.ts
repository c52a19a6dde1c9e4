import * as z from 'zod/mini';
import { type Allocation, type Location, slotLocation, type Step } from './allocation.js';
import { boundsFault, lengthFault, requireFit } from './columns.js';
import type { Machine } from './machine.js';
import type { Problem } from './problem.js';
import { ColumnsCheck, integerColumn, type ShapeOf } from './schema-check.js';

/** VariableLocations as they are stored, with an entry in each column for each range. */
export type VariableLocationsColumns = {
  /** The Problem's binding, which names the variable and its piece. */
  rangeBinding: Int32Array;
  rangeFrom: Int32Array;
  rangeTo: Int32Array;
  /** Where the bound value is. `NOWHERE` for a binding to a frame object or a constant. */
  rangeLocation: Int32Array;
};

const columns = z.strictObject({
  rangeBinding: integerColumn,
  rangeFrom: integerColumn,
  rangeTo: integerColumn,
  rangeLocation: integerColumn,
} satisfies ShapeOf<VariableLocationsColumns>);

export const variableLocationsCheck = new ColumnsCheck(
  columns,
  ({ rangeBinding, rangeFrom, rangeTo, rangeLocation }) =>
    lengthFault('rangeFrom', rangeFrom, rangeBinding.length) ??
    lengthFault('rangeTo', rangeTo, rangeBinding.length) ??
    lengthFault('rangeLocation', rangeLocation, rangeBinding.length) ??
    (rangeFrom.some((from, range) => from >= rangeTo[range]) ? 'a range must not be empty' : undefined),
);

/**
 * Where the source variables are. A range says that its binding holds when each step from `from` up to `to` starts, and
 * throughout one that is a call. It lies within one block, and the ranges of a block follow those of the block before.
 */
export class VariableLocations {
  readonly rangeCount: number;

  constructor(readonly columns: VariableLocationsColumns) {
    this.rangeCount = columns.rangeBinding.length;
  }

  bindingOf(range: number): number {
    return this.columns.rangeBinding[range];
  }

  from(range: number): Step {
    return this.columns.rangeFrom[range];
  }

  to(range: number): Step {
    return this.columns.rangeTo[range];
  }

  locationOf(range: number): Location {
    return this.columns.rangeLocation[range];
  }
}

/** Throws a `ContractError` unless the ranges are well formed. Whether they are true is the verifier's question. */
export function validateVariableLocations(
  machine: Machine,
  problem: Problem,
  allocation: Allocation,
  locations: VariableLocations,
): void {
  const data = variableLocationsCheck.require('VariableLocations', locations.columns);
  const steps = allocation.firstStepOf(problem.instructionCount);
  requireFit(
    'VariableLocations',
    boundsFault('rangeBinding', data.rangeBinding, 0, problem.columns.bindingInstruction.length) ??
      boundsFault('rangeFrom', data.rangeFrom, 0, steps) ??
      boundsFault('rangeTo', data.rangeTo, 0, steps + 1) ??
      boundsFault(
        'rangeLocation',
        data.rangeLocation,
        slotLocation(allocation.slotCount - 1),
        machine.registers.length,
      ),
  );
}

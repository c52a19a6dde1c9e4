import { Registers, type RegisterSetColumn } from '@placement/contracts';

/**
 * The columns of a `Workspace` outlive a function, so each has a buffer of its own. They start small, to grow at once:
 * V8 takes a field that was never replaced for a constant, and discards all the code that reads it when it is.
 */
export const FIRST_ROOM = 16;

export function moreIntegers(column: Int32Array, room: number): Int32Array {
  const longer = new Int32Array(room);
  longer.set(column);
  return longer;
}

export function moreReals(column: Float64Array, room: number): Float64Array {
  const longer = new Float64Array(room);
  longer.set(column);
  return longer;
}

/** Masks stay in a typed array, and wide sets in a plain one. */
export function moreSets(column: RegisterSetColumn, room: number): RegisterSetColumn {
  if (column instanceof Int32Array) return moreIntegers(column, room) as unknown as RegisterSetColumn;
  const longer = Registers.column(room);
  for (let index = 0; index < column.length; index++) longer[index] = column[index];
  return longer;
}

export function firstSets(hasWideSets: boolean): RegisterSetColumn {
  return hasWideSets ? Registers.column(FIRST_ROOM) : (new Int32Array(FIRST_ROOM) as unknown as RegisterSetColumn);
}

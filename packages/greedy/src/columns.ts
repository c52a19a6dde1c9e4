import type { RegisterSetColumn } from '@placement/contracts';

/** The columns of a `Workspace` outlive a function, so each has a buffer of its own. */
export const FIRST_ROOM = 1024;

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

/** A set is one small integer. */
export function moreSets(column: RegisterSetColumn, room: number): RegisterSetColumn {
  const longer = new Int32Array(room);
  longer.set(column as unknown as ArrayLike<number>);
  return longer as unknown as RegisterSetColumn;
}

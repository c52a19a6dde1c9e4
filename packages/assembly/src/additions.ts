import type { FunctionCode } from '@placement/dwarf';
import type { CallTarget } from '@placement/ir';

/** What functions add to the rest of their module. It is plain data, so that another thread can make it. */
export interface Additions {
  /** The directives of each constant, by its label. */
  readonly pool: Map<string, string>;
  /** By the label of each block whose address is taken: its function's start, and where the block lies. */
  readonly wantedBlocks: Map<string, string>;
  readonly placedBlocks: Map<string, string>;
  readonly callTargets: CallTarget[];
  readonly described: FunctionCode[];
}

export function noAdditions(): Additions {
  return { pool: new Map(), wantedBlocks: new Map(), placedBlocks: new Map(), callTargets: [], described: [] };
}

/** Sorted by label, so that the order in which functions were compiled doesn't show. A later entry wins. */
export function merged(tables: readonly ReadonlyMap<string, string>[]): [string, string][] {
  return [...new Map(tables.flatMap((table) => [...table]))].sort(([one], [other]) => (one < other ? -1 : 1));
}

import type { FunctionCode } from '@placement/dwarf';
import type { ObjectPart } from '@placement/elf';
import type { CallTarget } from '@placement/ir';

/** Something that functions share: a read-only constant, or a word that holds a personality routine's address. */
export type Pooled = { readonly bits: bigint; readonly size: 4 | 8 | 16 } | { readonly personality: string };

/** What functions add to the rest of their module. It is plain data, so that another thread can make it. */
export interface Additions {
  /** By label. */
  readonly pool: Map<string, Pooled>;
  /** By the label of each block whose address is taken: its function's start, and where the block lies. */
  readonly wantedBlocks: Map<string, string>;
  readonly placedBlocks: Map<string, string>;
  readonly callTargets: CallTarget[];
  readonly described: FunctionCode[];
}

/** Some consecutive functions: their text or their part of an object, and what they add. */
export interface Written<Code = readonly string[] | ObjectPart> {
  readonly code: Code;
  readonly additions: Additions;
}

export function noAdditions(): Additions {
  return { pool: new Map(), wantedBlocks: new Map(), placedBlocks: new Map(), callTargets: [], described: [] };
}

/** Sorted by label, so that the order in which functions were compiled doesn't show. A later entry wins. */
export function merged<Value>(tables: readonly ReadonlyMap<string, Value>[]): [string, Value][] {
  return [...new Map(tables.flatMap((table) => [...table]))].sort(([one], [other]) => (one < other ? -1 : 1));
}

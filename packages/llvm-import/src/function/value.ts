import type { SsaOperand } from '@placement/ir';
import type { LlvmType } from '../syntax/types.js';

/** An LLVM value as its scalars: the fields, elements and lanes of its type, in order. */
export interface Value {
  readonly type: LlvmType;
  readonly parts: readonly SsaOperand[];
}

/** Most values are scalars, and the common instructions pass those about as bare operands. */
export type ScalarOrValue = SsaOperand | Value;

/** A lane of a vector. A scalar stands for itself in each lane. */
export function laneOf(value: ScalarOrValue, lane: number): SsaOperand {
  return typeof value === 'number' ? value : value.parts[value.type.kind === 'scalar' ? 0 : lane];
}

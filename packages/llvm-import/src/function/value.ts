import type { SsaOperand } from '@placement/ir';
import type { LlvmType } from '../syntax/types.js';

/** An LLVM value as its scalars and vectors: the fields and elements of its type, in order. */
export interface Value {
  readonly type: LlvmType;
  readonly parts: readonly SsaOperand[];
}

/** Most values are scalars, and the common instructions pass those about as bare operands. */
export type ScalarOrValue = SsaOperand | Value;

import { bytesOf, type IntrinsicName, type LocalId, type SsaOperand } from '@placement/ir';
import { type Argument, Kind } from '@placement/machine-ir';
import type { Input, Selection } from '@placement/select';
import type { Width } from '../syntax.js';

export interface Intrinsic {
  readonly name: IntrinsicName;
  readonly results: readonly LocalId[];
  readonly inputs: readonly SsaOperand[];
}

/** The width at which the operand is loaded, stored or compared. */
export function widthOf({ ssa }: Selection, operand: SsaOperand): Width {
  return bytesOf(ssa.typeOf(operand)) as Width;
}

/** The width at which it is computed. What lands above a narrow value does no harm. */
export function registerWidthOf({ ssa }: Selection, operand: SsaOperand): 4 | 8 {
  const type = ssa.typeOf(operand);
  return type === 'ptr' || type === 'i64' || type === 'f64' ? 8 : 4;
}

/** A key for the flags: the zero and the sign flag describe this local. */
export function describing(local: LocalId): number {
  return local * 2;
}

/** A key for the flags: they are those of the compare that defines this local. */
export function comparing(local: LocalId): number {
  return local * 2 + 1;
}

export function isMemory(input: Input): input is Argument {
  return typeof input !== 'number' && input.kind === Kind.Memory;
}

import type { Argument } from '../argument.js';
import type { CodeBuffer } from './code-buffer.js';

/** One way to encode one instruction of a row. */
export interface Form {
  /** Appends the bytes that GNU as gives. It is false, and appends none, if an argument doesn't fit. */
  encode(args: readonly Argument[], code: CodeBuffer): boolean;
}

/** A row's encoding, compiled: for each of its instructions, the forms in the order in which they are tried. */
export type Forms = readonly (readonly Form[])[];

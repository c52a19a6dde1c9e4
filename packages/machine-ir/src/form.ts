import type { Argument } from './argument.js';
import type { CodeBuffer } from './code-buffer.js';

/** One way to encode one instruction of a row. */
export interface Form {
  /** False where an argument is of another kind, or doesn't fit its field. */
  takes(args: readonly Argument[]): boolean;
  /** Appends the bytes that GNU as gives for the spelling. */
  write(args: readonly Argument[], code: CodeBuffer): void;
}

/** A row's encoding, compiled: for each of its instructions, the forms in the order in which they are tried. */
export type Forms = readonly (readonly Form[])[];

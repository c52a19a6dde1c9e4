import type { Argument } from './argument.js';
import type { CodeBuffer } from './code-buffer.js';

/** A row's encoding, compiled. */
export interface RowEncoder {
  /** Appends the bytes that GNU as gives for the spelling. It is false if no form of the row takes the arguments. */
  encode(args: readonly Argument[], code: CodeBuffer): boolean;
}

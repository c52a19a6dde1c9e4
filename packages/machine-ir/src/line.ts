import { type InstructionId, NONE } from '@placement/contracts';
import type { Argument } from './argument.js';
import type { Opcode } from './opcode.js';

/** One machine instruction, label or directive. It has an argument for each parameter of its opcode. */
export class Line {
  /** After allocation: the Problem's instruction that it is a part of. `NONE` for an edit, a jump or the frame's code. */
  origin: InstructionId = NONE;
  /** After allocation: nothing may come between it and the line before, as within an epilogue or at a return address. */
  isAttached = false;
  /** The selector's name for what the line leaves in the flags. Two lines with one name leave the same there. */
  flagsKey: number = NONE;
  /** Its access to memory must stay as it is. */
  isVolatile = false;
  /** Before allocation: the next line of the same instruction of the Problem. */
  next: Line | undefined = undefined;

  constructor(
    public opcode: Opcode,
    public args: readonly Argument[],
  ) {}

  /** A line that does this one's work, or a part of it, in another way. */
  restated(opcode: Opcode, args: readonly Argument[]): Line {
    const line = new Line(opcode, args);
    line.origin = this.origin;
    line.flagsKey = this.flagsKey;
    line.isVolatile = this.isVolatile;
    return line;
  }
}

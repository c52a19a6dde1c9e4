import { type BlockId, type EdgeId, type FrameObjectId, NONE, type Problem } from '@placement/contracts';
import type { Line } from './line.js';

/** How a block ends. */
export enum Exit {
  /** By its one edge, with no instruction of the target's. */
  Jump,
  /** By its first edge if the condition holds, and else by its second. */
  Branch,
  /** By the terminator's own doing: a return, a tail call, a trap, or a jump to a computed address. */
  Away,
}

/** What selection learns about the frame. */
export class FrameRequest {
  makesCalls = false;
  needsFramePointer = false;
  /** The most that any call passes on the stack, and the strictest alignment among it. */
  outgoingSize = 0;
  outgoingAlign = 16;
  readonly sizes: number[] = [];
  readonly aligns: number[] = [];
  /** By frame object: its offset in the stack arguments that the caller wrote, or `NONE` for a local one. */
  readonly incomingOffsets: number[] = [];

  addLocal(size: number, align: number): FrameObjectId {
    return this.add(size, align, NONE);
  }

  addIncoming(offset: number, size: number): FrameObjectId {
    return this.add(size, offset % 8 === 0 ? 8 : 1, offset);
  }

  noteCall(stackSize = 0, stackAlign = 16): void {
    this.makesCalls = true;
    this.outgoingSize = Math.max(this.outgoingSize, stackSize);
    this.outgoingAlign = Math.max(this.outgoingAlign, stackAlign);
  }

  private add(size: number, align: number, incomingOffset: number): FrameObjectId {
    this.sizes.push(size);
    this.aligns.push(align);
    return this.incomingOffsets.push(incomingOffset) - 1;
  }
}

/** A selected function: a Problem, and beside it what each instruction is to the target. The ids are the Problem's. */
export interface MachineFunction {
  readonly problem: Problem;
  /** By instruction: the first of its lines, between which no edit comes. A copy, an `undefined` and a jump have none. */
  readonly lines: readonly (Line | undefined)[];
  /** If not, nothing is repeated or joined, since a debugger may stop between any two statements. */
  readonly isOptimised: boolean;
  readonly frame: FrameRequest;
  readonly exits: readonly Exit[];
  /** By block: whether it was added on an edge, and so has no place of its own in the order. */
  readonly isEdgeBlock: readonly boolean[];
  /** The blocks whose jumps stay even if they lead just onwards: a `break` needs an instruction for a breakpoint. */
  readonly keptJumps: ReadonlySet<BlockId> | undefined;
  readonly edgeFrequencies: readonly number[];
  readonly jumpTables: readonly { readonly symbol: string; readonly edges: readonly EdgeId[] }[];
  /** The blocks whose addresses are taken, by their names. */
  readonly landings: ReadonlyMap<string, BlockId>;
}

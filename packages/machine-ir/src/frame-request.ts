import { type BlockId, type FrameObjectId, NONE, type RegisterId } from '@placement/contracts';

/** An object holds nothing before it starts, or after it ends. One that never starts lives throughout. */
export interface LifetimeMark {
  readonly object: FrameObjectId;
  readonly starts: boolean;
}

/** What selection learns about the frame. */
export class FrameRequest {
  makesCalls = false;
  needsFramePointer = false;
  /** For a target to which this is more than the need of a frame pointer. */
  movesStackPointer = false;
  forbidsRedZone = false;
  /** What the canonical frame address is sure to be a multiple of. No object may ask for more. */
  baseAlign = 16;
  /** The most that any call passes on the stack, and the strictest alignment among it. */
  outgoingSize = 0;
  outgoingAlign = 16;
  readonly sizes: number[] = [];
  readonly aligns: number[] = [];
  /** By frame object: its offset in the stack arguments that the caller wrote, or `NONE` for a local one. */
  readonly incomingOffsets: number[] = [];
  /** By frame object: it must lie above each of a lower tier. Slots are of tier 0, and a canary has the highest. */
  readonly tiers: number[] = [];
  /** By block, in their order there. */
  lifetimes: ReadonlyMap<BlockId, readonly LifetimeMark[]> | undefined = undefined;
  /** The registers that no value gets, and that inline assembly writes. */
  readonly writtenByAssembly: RegisterId[] = [];

  addLocal(size: number, align: number, tier = 0): FrameObjectId {
    return this.add(size, align, NONE, tier);
  }

  addIncoming(offset: number, size: number): FrameObjectId {
    return this.add(size, offset % 8 === 0 ? 8 : 1, offset, 0);
  }

  noteCall(stackSize = 0, stackAlign = 16): void {
    this.makesCalls = true;
    this.outgoingSize = Math.max(this.outgoingSize, stackSize);
    this.outgoingAlign = Math.max(this.outgoingAlign, stackAlign);
  }

  private add(size: number, align: number, incomingOffset: number, tier: number): FrameObjectId {
    this.sizes.push(size);
    this.aligns.push(align);
    this.tiers.push(tier);
    return this.incomingOffsets.push(incomingOffset) - 1;
  }
}

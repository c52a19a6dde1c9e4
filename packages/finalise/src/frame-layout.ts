import { type Allocation, type FrameObjectId, NONE, type RegisterId } from '@placement/contracts';
import { alignUp, type Frame, type MachineFunction } from '@placement/machine-ir';
import { packObjects } from './pack-objects.js';

const WORD = 8;

/**
 * The part of a frame below the saved registers. From its bottom: the outgoing arguments, the spill area, and then the
 * local objects, tier by tier. The small ones come first, since a short offset has a short encoding.
 */
export class FrameLayout {
  /** A multiple of 8. */
  readonly size: number;
  /** With the incoming arguments that the function reads. */
  readonly span: number;
  /** A multiple of the outgoing arguments' alignment: `alloca` gives memory this far above the stack pointer. */
  readonly outgoingSize: number;
  private readonly incomingOffsets: readonly number[];
  private readonly objectOffsets: number[];
  /** From the start of the spill area. */
  private readonly slotOffsets: readonly number[];
  /** The slot or the object that lies in a spare word among the saved registers, or `NONE`. */
  private readonly spareSlot: number = NONE;
  private readonly spareObject: FrameObjectId = NONE;

  constructor(
    private readonly selected: MachineFunction,
    private readonly allocation: Allocation,
    hasSpareWord = false,
  ) {
    const { frame, isOptimised } = selected;
    const { sizes, aligns, tiers, incomingOffsets } = frame;
    this.incomingOffsets = incomingOffsets;
    this.outgoingSize = alignUp(frame.outgoingSize, frame.outgoingAlign);
    const spillArea = allocation.layOutSpillArea();
    this.slotOffsets = spillArea.offsets;
    this.objectOffsets = incomingOffsets.slice();
    const locals: FrameObjectId[] = [];
    let incomingEnd = 0;
    for (let object = 0; object < sizes.length; object++) {
      if (incomingOffsets[object] === NONE) locals.push(object);
      else incomingEnd = Math.max(incomingEnd, incomingOffsets[object] + sizes[object]);
    }
    if (locals.length > 1) locals.sort((a, b) => tiers[a] - tiers[b] || sizes[a] - sizes[b]);
    let spillSize = spillArea.size;
    if (hasSpareWord) {
      const last = spillArea.offsets.reduce((highest, offset) => Math.max(highest, offset), NONE);
      if (last !== NONE && spillSize - last <= WORD)
        [this.spareSlot, spillSize] = [spillArea.offsets.indexOf(last), last];
      else if (locals.length > 0 && Math.max(sizes[locals[0]], aligns[locals[0]]) <= WORD) {
        [this.spareObject] = locals.splice(0, 1);
      }
    }
    // In a debug build, further temporaries must not change an object's distance from the frame's top.
    const floor = alignUp(this.outgoingSize + spillSize, isOptimised ? 1 : 16);
    let [end, needed] = [floor, floor];
    for (const object of locals) {
      this.objectOffsets[object] = alignUp(end, aligns[object]);
      end = this.objectOffsets[object] + sizes[object];
      needed += sizes[object];
    }
    this.size = alignUp(end, 8);
    if (isOptimised && locals.length > 1 && (frame.lifetimes !== undefined || alignUp(needed, 8) < this.size)) {
      this.size = packObjects(selected, locals.reverse(), floor, this.size, this.objectOffsets);
    }
    this.span = this.size + incomingEnd;
  }

  /**
   * For a frame whose saved registers leave the word below the canonical frame address free: a layout that keeps a slot
   * or a small object there. Nothing may lie above a canary, and a debug build keeps its order.
   */
  withSpareWord(): FrameLayout {
    const { frame, isOptimised } = this.selected;
    const mayUse = isOptimised && !frame.tiers.some((tier) => tier > 0);
    return mayUse ? new FrameLayout(this.selected, this.allocation, true) : this;
  }

  /** The frame, given how far below the canonical frame address the base register and this layout's bottom lie. */
  placed(base: RegisterId, depth: number, bottomDepth: number): Frame {
    const bottom = depth - bottomDepth;
    const objectOffsets = this.objectOffsets.slice();
    for (let object = 0; object < objectOffsets.length; object++) {
      objectOffsets[object] += this.incomingOffsets[object] === NONE ? bottom : depth;
    }
    if (this.spareObject !== NONE) objectOffsets[this.spareObject] = depth - WORD;
    const slotOffsets = this.slotOffsets.slice();
    for (let slot = 0; slot < slotOffsets.length; slot++) {
      const object = this.allocation.frameObjectOf(slot);
      slotOffsets[slot] = object === NONE ? bottom + this.outgoingSize + slotOffsets[slot] : objectOffsets[object];
    }
    if (this.spareSlot !== NONE) slotOffsets[this.spareSlot] = depth - WORD;
    return { base, depth, objectOffsets, slotOffsets };
  }
}

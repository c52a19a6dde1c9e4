import { type Allocation, type FrameObjectId, type Location, NONE, slotAt } from '@placement/contracts';
import { ModuleError, type Source } from '@placement/ir';
import { alignUp } from '../selection/arguments.js';
import type { SelectedCode } from '../selection/selected-code.js';

/** Leaves room below 2 GB for saved registers and for offsets into an object. */
const LARGEST_FRAME = 2 ** 31 - 2 ** 25;

/**
 * The part of a frame below the saved registers. From its bottom: the outgoing arguments, the spill area, and then the
 * local objects, the small ones first, since a short offset has a short encoding.
 */
export class FrameLayout {
  /** A multiple of 8. */
  readonly size: number;
  /** A multiple of the outgoing arguments' alignment: `alloca` gives memory this far above the stack pointer. */
  readonly outgoingSize: number;
  private readonly incomingOffsets: readonly number[];
  private readonly objectOffsets: number[];
  /** From the start of the spill area. */
  private readonly slotOffsets: readonly number[];

  constructor(
    { definition, problem, frame, isOptimised }: SelectedCode<unknown>,
    private readonly allocation: Allocation,
    source: Source | undefined,
  ) {
    const { frameObjectSize: sizes, frameObjectAlign: aligns } = problem.columns;
    this.incomingOffsets = frame.incomingOffsets;
    this.outgoingSize = alignUp(frame.outgoingSize, frame.outgoingAlign);
    const spillArea = allocation.layOutSpillArea();
    this.slotOffsets = spillArea.offsets;
    this.objectOffsets = frame.incomingOffsets.slice();
    const locals: FrameObjectId[] = [];
    let incomingEnd = 0;
    for (let object = 0; object < sizes.length; object++) {
      if (this.isIncoming(object)) incomingEnd = Math.max(incomingEnd, this.incomingOffsets[object] + sizes[object]);
      else locals.push(object);
    }
    if (locals.length > 1) locals.sort((a, b) => sizes[a] - sizes[b]);
    // In a debug build, further temporaries must not change an object's distance from the frame's top.
    let end = alignUp(this.outgoingSize + spillArea.size, isOptimised ? 1 : 16);
    for (const object of locals) {
      this.objectOffsets[object] = alignUp(end, aligns[object]);
      end = this.objectOffsets[object] + sizes[object];
    }
    this.size = alignUp(end, 8);
    const span = this.size + incomingEnd;
    if (span <= LARGEST_FRAME) return;
    const reason = `the frame of \`${definition.name}\` takes ${span} bytes, and the limit is ${LARGEST_FRAME}`;
    throw new ModuleError(source, definition.position, `${reason}: put its large objects on the heap`);
  }

  isIncoming(object: FrameObjectId): boolean {
    return this.incomingOffsets[object] !== NONE;
  }

  /** From the layout's bottom, given where the incoming arguments start above that. */
  offsetOfObject(object: FrameObjectId, incomingStart: number): number {
    return this.objectOffsets[object] + (this.isIncoming(object) ? incomingStart : 0);
  }

  offsetOfSlot(location: Location, incomingStart: number): number {
    const object = this.allocation.frameObjectOf(slotAt(location));
    if (object !== NONE) return this.offsetOfObject(object, incomingStart);
    return this.outgoingSize + this.slotOffsets[slotAt(location)];
  }
}

import { type ClassId, type FrameObjectId, type Location, NONE, type Problem, type SlotId } from '@placement/contracts';
import { slotLocation, type ValueId, ValueTrait } from '@placement/contracts';
import type { RewriteInput } from './input.js';

/** The Placement's slots, and the temporary ones that the rewriter adds. */
export class FrameSlots {
  readonly sizes: number[] = [];
  readonly frameObjects: FrameObjectId[] = [];
  /** By class. Few functions need them. */
  private readonly widest: (ValueId | undefined)[] = [];
  private readonly idle: (Location[] | undefined)[] = [];

  constructor(private readonly input: RewriteInput) {
    const { valueSlot } = input.placement.columns;
    for (let value = 0; value < valueSlot.length; value++)
      if (valueSlot[value] !== NONE) this.house(value, valueSlot[value]);
  }

  /** An edit that names this value moves all that any register of the class may hold. */
  widestValue(classId: ClassId): ValueId {
    return (this.widest[classId] ??= widestValueOf(this.input.problem, classId));
  }

  takeTemporary(classId: ClassId): Location {
    return this.idle[classId]?.pop() ?? this.add(this.input.problem.sizeOf(this.widestValue(classId)));
  }

  returnTemporary(classId: ClassId, slot: Location): void {
    (this.idle[classId] ??= []).push(slot);
  }

  private house(value: ValueId, slot: SlotId): void {
    const { problem } = this.input;
    while (this.sizes.length <= slot) this.add(1);
    this.sizes[slot] = Math.max(this.sizes[slot], problem.sizeOf(value));
    if (problem.frameObjectOf(value) !== NONE) this.frameObjects[slot] = problem.frameObjectOf(value);
  }

  private add(size: number): Location {
    this.frameObjects.push(NONE);
    return slotLocation(this.sizes.push(size) - 1);
  }
}

function widestValueOf(problem: Problem, classId: ClassId): ValueId {
  let widest = NONE;
  for (let value = 0; value < problem.valueCount; value++) {
    if (problem.classOf(value) !== classId || problem.valueIs(value, ValueTrait.Pinned)) continue;
    if (widest === NONE || problem.sizeOf(value) > problem.sizeOf(widest)) widest = value;
  }
  return widest;
}

/**
 * Packs a frame's objects from its top, the largest first, each in the first gap among those that live when it does.
 * Small objects so fill the padding between large ones, and the bytes of large ones that are dead.
 */
import { type FrameObjectId, newReals } from '@placement/contracts';
import { alignUp, type FrameRequest, type MachineFunction } from '@placement/machine-ir';
import { Rivals } from './rivals.js';

/** The search is quadratic, so only this many look for a gap. The others go below all that is placed. */
const MOST_SEARCHING = 2048;

/**
 * `objects` are in order from the top, and the bytes below `floor` are taken. If it finds a layout smaller than `size`,
 * it writes that to `offsets`. Gives the smaller size.
 */
export function packObjects(
  selected: MachineFunction,
  objects: readonly FrameObjectId[],
  floor: number,
  size: number,
  offsets: number[],
): number {
  const { frame } = selected;
  const rivals = new Rivals(selected, objects.slice(0, MOST_SEARCHING));
  // The bottom is aligned to 16. The top need not be, since the saved registers may fill the other 8 bytes.
  for (let gap = 0; gap <= 8; gap += 8) {
    const depths = newReals(objects.length);
    const packedSize = alignUp(sink(frame, objects, rivals, gap, depths) + floor, 16) - gap;
    if (packedSize >= size) continue;
    size = packedSize;
    for (let index = 0; index < objects.length; index++) offsets[objects[index]] = size + gap - depths[index];
  }
  return size;
}

/** Finds how far below an aligned top each object starts, with `gap` bytes left free there. Gives the greatest. */
function sink(
  { sizes, aligns, tiers }: FrameRequest,
  objects: readonly FrameObjectId[],
  rivals: Rivals,
  gap: number,
  depths: Float64Array,
): number {
  /** Indices, in the order of their upper ends. */
  const placed: number[] = [];
  const topOf = (index: number): number => depths[index] - sizes[objects[index]];
  let [deepest, tierTop] = [gap, gap];
  for (let index = 0; index < objects.length; index++) {
    const object = objects[index];
    if (index >= MOST_SEARCHING || (index > 0 && tiers[object] < tiers[objects[index - 1]])) {
      tierTop = deepest;
      placed.length = 0;
    }
    let depth = alignUp(tierTop + sizes[object], aligns[object]);
    let rank = 0;
    for (; rank < placed.length && topOf(placed[rank]) < depth; rank++) {
      const other = placed[rank];
      if (rivals.has(index, other)) depth = Math.max(depth, alignUp(depths[other] + sizes[object], aligns[object]));
    }
    depths[index] = depth;
    while (rank > 0 && topOf(placed[rank - 1]) > topOf(index)) rank--;
    placed.splice(rank, 0, index);
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}

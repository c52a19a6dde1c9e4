import { earlyPoint, firstAbove, groupBy, type InstructionId, InstructionTrait } from '@placement/contracts';
import { type Placement, PlacementBuilder, type SlotId, STACK, type ValueId, ValueTrait } from '@placement/contracts';
import { newIntegers, toIntegers } from '@placement/contracts';
import type { RewriteInput } from './input.js';

export interface Safepoints {
  /** The given one, with each reference on the stack for the length of each safepoint that it lives through. */
  readonly placement: Placement;
  /** There is none where the function has no safepoint. */
  readonly instructionMapStart: Int32Array | undefined;
  readonly mapSlot: readonly SlotId[];
}

/** The stores and reloads around a safepoint are then ordinary transitions between segments. */
export function pinReferences(input: RewriteInput): Safepoints {
  const { problem, placement } = input;
  const { instructionTraits } = problem.columns;
  const found: InstructionId[] = [];
  for (let instruction = 0; instruction < instructionTraits.length; instruction++) {
    if ((instructionTraits[instruction] & InstructionTrait.Safepoint) !== 0) found.push(instruction);
  }
  if (found.length > 0) return pinAt(input, toIntegers(found));
  return { placement, instructionMapStart: undefined, mapSlot: [] };
}

function pinAt(input: RewriteInput, safepoints: Int32Array): Safepoints {
  const { problem, placement } = input;
  const mappedAt: InstructionId[] = [];
  const mappedSlots: SlotId[] = [];
  const pinned = new PlacementBuilder(problem);
  for (let value = 0; value < problem.valueCount; value++) {
    const crossed = problem.valueIs(value, ValueTrait.Reference) ? crossedSafepoints(input, value, safepoints) : [];
    addSegments(input, value, crossed, pinned);
    for (const safepoint of crossed) {
      mappedAt.push(safepoint);
      mappedSlots.push(placement.slotOf(value));
    }
  }
  return { placement: pinned.build(), ...stackMaps(input, mappedAt, mappedSlots) };
}

function crossedSafepoints(input: RewriteInput, value: ValueId, safepoints: Int32Array): InstructionId[] {
  const { problem, liveness } = input;
  const crossed: InstructionId[] = [];
  for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
    let index = firstAbove(safepoints, 0, safepoints.length, liveness.firstCrossed(range) - 1);
    for (; index < safepoints.length && safepoints[index] < liveness.endCrossed(range); index++) {
      const safepoint = safepoints[index];
      const isNew = liveness.from(range) === earlyPoint(safepoint) && problem.definesEarly(safepoint, value);
      if (!isNew) crossed.push(safepoint);
    }
  }
  return crossed;
}

function addSegments(input: RewriteInput, value: ValueId, crossed: InstructionId[], pinned: PlacementBuilder): void {
  const { problem, placement } = input;
  const cuts = new Set(crossed.flatMap((safepoint) => [safepoint, safepoint + 1]));
  for (let segment = placement.firstSegment(value); segment < placement.endSegment(value); segment++) {
    cuts.add(placement.from(segment));
  }
  cuts.delete(problem.instructionCount);
  const isPinned = new Set(crossed);
  for (const cut of [...cuts].sort((a, b) => a - b)) {
    pinned.addSegment(value, cut, isPinned.has(cut) ? STACK : placement.placeAt(value, cut));
  }
  pinned.setSlot(value, placement.slotOf(value));
}

/** Equal references may share a slot, and a collector must see it once. */
function stackMaps({ problem }: RewriteInput, at: InstructionId[], slots: SlotId[]): Omit<Safepoints, 'placement'> {
  const { start, items } = groupBy(at, problem.instructionCount);
  const listed: SlotId[] = [];
  const instructionMapStart = newIntegers(problem.instructionCount + 1);
  for (let instruction = 0; instruction < problem.instructionCount; instruction++) {
    if (start[instruction] < start[instruction + 1]) {
      const map = items.subarray(start[instruction], start[instruction + 1]).map((item) => slots[item]);
      for (const slot of new Set(map.sort())) listed.push(slot);
    }
    instructionMapStart[instruction + 1] = listed.length;
  }
  return { instructionMapStart, mapSlot: listed };
}

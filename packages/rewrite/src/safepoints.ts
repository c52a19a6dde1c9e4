import { type InstructionId, InstructionTrait, type Placement, PlacementBuilder, STACK } from '@placement/contracts';
import { toIntegers, type ValueId, ValueTrait } from '@placement/contracts';
import { crossedAmong } from './crossings.js';
import type { RewriteInput } from './input.js';

export interface Safepoints {
  /** The given one, with each reference on the stack for the length of each safepoint that can't map its register. */
  readonly placement: Placement;
  /** The references that live through each safepoint. There is none where the function has no safepoint. */
  readonly references: ReadonlyMap<InstructionId, readonly ValueId[]> | undefined;
}

/** The stores and reloads around a safepoint are then ordinary transitions between segments. */
export function pinReferences(input: RewriteInput): Safepoints {
  const { problem, placement } = input;
  const { instructionTraits } = problem.columns;
  const found: InstructionId[] = [];
  for (let instruction = 0; instruction < instructionTraits.length; instruction++) {
    if ((instructionTraits[instruction] & InstructionTrait.Safepoint) !== 0) found.push(instruction);
  }
  return found.length > 0 ? pinAt(input, found) : { placement, references: undefined };
}

function pinAt(input: RewriteInput, found: InstructionId[]): Safepoints {
  const { problem } = input;
  const safepoints = toIntegers(found);
  const references = new Map(found.map((safepoint): [InstructionId, ValueId[]] => [safepoint, []]));
  const pinned = new PlacementBuilder(problem);
  const wantsSlots = (safepoint: InstructionId): boolean =>
    !problem.instructionIs(safepoint, InstructionTrait.MapsRegisters);
  for (let value = 0; value < problem.valueCount; value++) {
    const crossed = problem.valueIs(value, ValueTrait.Reference) ? crossedAmong(input, value, safepoints) : [];
    addSegments(input, value, crossed.filter(wantsSlots), pinned);
    for (const safepoint of crossed) references.get(safepoint)?.push(value);
  }
  return { placement: pinned.build(), references };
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

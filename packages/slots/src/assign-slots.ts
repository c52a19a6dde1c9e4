import { Constraint, InstructionTrait, type Liveness, NONE, type Placement, type Problem } from '@placement/contracts';
import { type SlotId, type ValueId, ValueTrait } from '@placement/contracts';
import { RangeUnion } from '@placement/liveness';
import { valuesNeedingSlots } from './needs-slot.js';

/** How many slots one value tries before it takes a new one. This keeps the search linear. */
const SEARCH_BOUND = 64;

/**
 * Gives a slot to each value that needs one, and numbers the slots densely. Values whose ranges never overlap share,
 * first with a value that they are copied from or tied to, since the copy then disappears. A slot that the allocator
 * named keeps exactly the values that it was given.
 */
export function assignSlots(problem: Problem, liveness: Liveness, placement: Placement): Placement {
  const values = valuesNeedingSlots(problem, liveness, placement);
  if (values.length === 0 && !hasSlots(placement)) return placement;
  const housed = placement.copy();
  const packer = new SlotPacker(problem, liveness, housed.columns.valueSlot.fill(NONE));
  const unnamed: ValueId[] = [];
  for (const value of values) {
    if (placement.slotOf(value) !== NONE) packer.placeInNamedSlot(value, placement.slotOf(value));
    else if (mustBeAlone(problem, value)) packer.placeAlone(value);
    else unnamed.push(value);
  }
  const startOf = (value: ValueId): number => liveness.from(liveness.firstRange(value));
  for (const value of unnamed.sort((a, b) => startOf(a) - startOf(b))) packer.placeShared(value);
  return housed;
}

function hasSlots({ columns: { valueSlot } }: Placement): boolean {
  for (let value = 0; value < valueSlot.length; value++) if (valueSlot[value] !== NONE) return true;
  return false;
}

/** After a `longjmp`, a memory-bound value is read again from where its ranges say that it is dead. */
function mustBeAlone(problem: Problem, value: ValueId): boolean {
  return problem.valueIs(value, ValueTrait.MemoryBound) || problem.frameObjectOf(value) !== NONE;
}

class SlotPacker {
  /** By slot. One that isn't open to sharing has no entry. */
  private readonly occupied: (RangeUnion | undefined)[] = [];
  private named: Map<SlotId, SlotId> | undefined = undefined;
  private nextToTry = 0;

  constructor(
    private readonly problem: Problem,
    private readonly liveness: Liveness,
    private readonly valueSlot: Int32Array,
  ) {}

  placeAlone(value: ValueId): void {
    this.valueSlot[value] = this.occupied.push(undefined) - 1;
  }

  placeInNamedSlot(value: ValueId, name: SlotId): void {
    const named = (this.named ??= new Map());
    const slot = named.get(name);
    if (slot === undefined) this.placeAlone(value);
    else this.valueSlot[value] = slot;
    named.set(name, this.valueSlot[value]);
  }

  placeShared(value: ValueId): void {
    if (this.joinSource(value)) return;
    const slotCount = this.occupied.length;
    if (slotCount <= SEARCH_BOUND) this.nextToTry = 0;
    for (let tries = Math.min(slotCount, SEARCH_BOUND); tries > 0; tries--) {
      if (this.join(value, this.nextToTry)) return;
      this.nextToTry = (this.nextToTry + 1) % slotCount;
    }
    this.valueSlot[value] = this.occupied.push(new RangeUnion(this.liveness, value)) - 1;
  }

  private joinSource(value: ValueId): boolean {
    const { problem } = this;
    for (let index = 0; index < Math.min(problem.occurrences.count(value), SEARCH_BOUND); index++) {
      const def = problem.occurrences.operandOf(value, index);
      const instruction = problem.occurrences.instructionOf(def);
      const isCopied = problem.isDef(def) && problem.instructionIs(instruction, InstructionTrait.Copy);
      if (!isCopied && problem.constraintOf(def) !== Constraint.Tied) continue;
      const slot = this.valueSlot[problem.valueOf(isCopied ? def + 1 : problem.governorOf(instruction, def))];
      if (slot !== NONE && this.join(value, slot)) return true;
    }
    return false;
  }

  private join(value: ValueId, slot: SlotId): boolean {
    const occupied = this.occupied[slot];
    if (occupied === undefined || occupied.overlapsValue(value)) return false;
    occupied.absorbValue(value);
    this.valueSlot[value] = slot;
    return true;
  }
}

import { type InstructionId, isRegister, type Location, slotAt, ValueTrait } from '@placement/contracts';
import type { Rewriting } from './rewriting.js';
import type { Safepoints } from './safepoints.js';
import type { Departure } from './sealed/landing.js';
import type { Stager } from './stager.js';

/** For each instruction, a sorted run of slots or of registers. */
class Runs {
  readonly entries: number[] = [];
  private readonly ends: [InstructionId, number][] = [];

  /** Instructions come in rising order. Equal references may share a place, and a collector must see it once. */
  add(instruction: InstructionId, entries: number[]): void {
    for (const entry of new Set(entries.sort((a, b) => a - b))) this.entries.push(entry);
    this.ends.push([instruction, this.entries.length]);
  }

  /** Takes a column of zeros, with one entry more than there are instructions. */
  writeStarts(starts: Int32Array): Int32Array {
    this.ends.forEach(([instruction, end], index) => {
      starts.fill(end, instruction + 1, (this.ends[index + 1]?.[0] ?? starts.length) + 1);
    });
    return starts;
  }
}

/** Lists where the live references are at each safepoint, as the walk comes to it. */
export class StackMaps {
  readonly slots = new Runs();
  readonly registers = new Runs();

  constructor(
    private readonly rewriting: Rewriting,
    private readonly references: NonNullable<Safepoints['references']>,
  ) {}

  /** Follows the edits before the safepoint. Each copy of a reference that is left out is dead from here on. */
  record(safepoint: InstructionId, stager: Stager, departure: Departure | undefined): void {
    const { input, whereabouts } = this.rewriting;
    const locations: Location[] = [];
    for (const value of this.references.get(safepoint) ?? []) {
      const home = whereabouts.homeAt(value, safepoint);
      locations.push(isRegister(home) ? stager.refugeOf(home) : home);
      if (whereabouts.isStoredAtDefs(value)) locations.push(whereabouts.slotOf(value));
      else if (isRegister(home)) whereabouts.noteSlotStale(value);
    }
    for (const { value, to } of departure?.handOvers ?? []) {
      if (input.problem.valueIs(value, ValueTrait.Reference)) locations.push(to);
    }
    this.registers.add(safepoint, locations.filter(isRegister));
    this.slots.add(safepoint, locations.filter((location) => !isRegister(location)).map(slotAt));
  }
}

import type { Allocation, SlotId } from '@placement/contracts';
import { type FunctionText, numberIn } from '../mir/function-text.js';
import { STACK_ALIGNMENT } from '../read/traits.js';

/** Below this, each local is in reach of the stack pointer, and llc addresses none from another. */
const LEAST_LINKED_BYTES = 64;

/** A function's stack objects. llc lays them out in the order of this list. */
export class Frame {
  private readonly entries: string[];
  private readonly slots = new Map<SlotId, string>();
  private nextId: number;

  constructor(text: FunctionText) {
    const entries = text.entries('stack');
    this.nextId = entries.reduce((most, entry) => Math.max(most, numberIn(entry, 'id') + 1), 0);
    const canary = Number(/%stack\.(\d+)/.exec(text.frameField('stackProtector'))?.[1]);
    if (Number(text.frameField('localFrameSize')) >= LEAST_LINKED_BYTES && entries.length > 1) {
      this.entries = this.keepDistances(entries, canary);
    } else this.entries = Number.isNaN(canary) ? entries : arraysFirst(entries, text.holdsArray);
  }

  /** The operand that names a slot. It is a `spill-slot`, so llc comments on its loads and stores as on its own. */
  slot(allocation: Allocation, slot: SlotId): string {
    let name = this.slots.get(slot);
    if (name !== undefined) return name;
    const size = allocation.sizeOfSlot(slot);
    this.slots.set(slot, (name = `%stack.${this.nextId}`));
    this.entries.push(this.newEntry('spill-slot', size, Math.min(size, STACK_ALIGNMENT)));
    return name;
  }

  print(): string {
    return this.entries.length === 0 ? ' []\n' : `\n${this.entries.join('')}`;
  }

  /**
   * llc may have addressed one local from another, at the distance of their `local-offset`s, and forgets that it did.
   * So they are listed in that order, after one object that fills any hole among the saved registers and one that
   * aligns them as they were.
   */
  private keepDistances(entries: readonly string[], canary: number): string[] {
    const isLocal = (entry: string): boolean =>
      numberIn(entry, 'id') !== canary && numberIn(entry, 'local-offset') <= 0;
    const locals = entries
      .filter(isLocal)
      .sort((one, other) => numberIn(other, 'local-offset') - numberIn(one, 'local-offset'));
    const alignment = locals.reduce((most, entry) => Math.max(most, numberIn(entry, 'alignment')), STACK_ALIGNMENT);
    const listed = [this.newEntry('default', 8, 8), this.newEntry('default', 8, alignment)];
    let depth = 0;
    for (const entry of locals) {
      const end = -numberIn(entry, 'local-offset');
      const gap = end - (numberIn(entry, 'size') || 0) - depth;
      if (gap >= numberIn(entry, 'alignment')) listed.push(this.newEntry('default', gap, 1));
      listed.push(entry);
      depth = end;
    }
    return [...listed, ...entries.filter((entry) => !isLocal(entry))];
  }

  private newEntry(type: string, size: number, alignment: number): string {
    return `  - { id: ${this.nextId++}, type: ${type}, size: ${size}, alignment: ${alignment} }\n`;
  }
}

/** Arrays go next to the canary, the largest first, so that one which overflows reaches nothing else before it. */
function arraysFirst(entries: readonly string[], holdsArray: readonly boolean[]): string[] {
  const rank = (entry: string): number => (holdsArray[numberIn(entry, 'id')] ? numberIn(entry, 'size') || 0 : 0);
  return entries.toSorted((one, other) => rank(other) - rank(one));
}

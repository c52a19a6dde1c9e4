import type { EditList } from '../edit-list.js';
import { Keep } from '../parallel-move.js';
import type { Rewriting } from '../rewriting.js';
import type { Landing } from './landing.js';

/** The landing's first edits. */
export function fetchArrivals(rewriting: Rewriting, { block, arrivals }: Landing, edits: EditList): void {
  const { input, whereabouts, moves } = rewriting;
  const start = input.problem.firstInstruction(block);
  for (const { value, location, isNew } of arrivals.values()) {
    const home = whereabouts.homeAt(value, start);
    if (isNew) rewriting.deliver(value, home, value, location);
    else moves.add(value, location, home);
  }
  moves.emit(edits, Keep.LiveBefore, start);
}

/** The last edits of an ordinary edge into the landing, which has put each value in its place. */
export function leaveArrivals(rewriting: Rewriting, { block, arrivals }: Landing, edits: EditList): void {
  const { input, whereabouts, moves } = rewriting;
  const start = input.problem.firstInstruction(block);
  for (const { value, location } of arrivals.values()) {
    const isStored = location === whereabouts.slotOf(value) && whereabouts.isStoredAtDefs(value);
    if (!isStored) moves.add(value, whereabouts.homeAt(value, start), location);
  }
  moves.emit(edits, Keep.LiveBefore, start);
}

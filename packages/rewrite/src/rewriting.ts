import type { Location, Place, ValueId } from '@placement/contracts';
import { isRegister, newIntegers, STACK } from '@placement/contracts';
import { FrameSlots } from './frame-slots.js';
import type { RewriteInput } from './input.js';
import { LocationChooser } from './location-chooser.js';
import { Occupancy } from './occupancy.js';
import { ParallelMove } from './parallel-move.js';
import { SpareRegisters } from './spare-registers.js';
import { planStores } from './store-plan.js';
import { type Transition, Transitions } from './transitions.js';
import { Whereabouts } from './whereabouts.js';

/** What the steps of one function's rewrite share. */
export class Rewriting {
  readonly transitions: Transitions;
  readonly occupancy: Occupancy;
  readonly whereabouts: Whereabouts;
  readonly slots: FrameSlots;
  readonly spares: SpareRegisters;
  readonly moves: ParallelMove;
  readonly chooser: LocationChooser;
  readonly operandLocation: Int32Array;
  readonly instructionSwapped: Int32Array;

  constructor(readonly input: RewriteInput) {
    this.transitions = new Transitions(input);
    this.occupancy = new Occupancy(input);
    this.whereabouts = new Whereabouts(input, planStores(input, this.transitions));
    this.slots = new FrameSlots(input);
    this.spares = new SpareRegisters(input.machine, this.occupancy, this.whereabouts);
    this.moves = new ParallelMove(input, this.occupancy, this.spares, this.slots);
    this.chooser = new LocationChooser(input, this.whereabouts, this.occupancy, this.spares);
    this.operandLocation = newIntegers(input.problem.operandCount);
    this.instructionSwapped = newIntegers(input.problem.instructionCount);
  }

  pass({ value, from, to, stores }: Transition): void {
    if (to !== STACK && to !== from) this.relocate(value, from, to);
    if (stores) this.relocate(value, from, STACK);
  }

  /** Adds the move that takes a value from one place to another, unless its slot has it already. */
  relocate(value: ValueId, from: Place, to: Place): void {
    const { whereabouts } = this;
    if (to === STACK && (from === STACK || whereabouts.isSlotCurrent(value))) return;
    this.moves.add(value, whereabouts.sourceOf(value, from), whereabouts.locationOf(value, to));
  }

  /** Adds the moves of a copy. They run before it takes effect, so they name its source, which may be rematerialised. */
  copy(to: ValueId, toPlace: Place, from: ValueId, fromPlace: Place): void {
    const { whereabouts } = this;
    const home = whereabouts.locationOf(to, toPlace);
    const isThere = home === whereabouts.locationOf(from, fromPlace);
    this.deliver(to, home, from, isThere ? home : whereabouts.sourceOf(from, fromPlace));
  }

  /** Adds the moves that give a value new contents: to its home, and to its slot too if that is kept current. */
  deliver(value: ValueId, home: Location, contents: ValueId, source: Location): void {
    const { moves, whereabouts } = this;
    moves.add(contents, source, home);
    if (isRegister(home) && whereabouts.isStoredAtDefs(value)) moves.add(contents, source, whereabouts.slotOf(value));
  }
}

import { earlyPoint, type InstructionId, instructionAt, newIntegers, NONE, type Place } from '@placement/contracts';
import { type Placement, type PlacementBuilder, placeOutsideRegisters, REMAT, STACK } from '@placement/contracts';
import { newBytes, type ValueId, ValueTrait } from '@placement/contracts';
import { startingHomes } from '@placement/hints';
import type { Context } from './context.js';
import type { Plan, Stay } from './plan.js';

/** Each stay's registers become segments. The rewriter then makes the stores, the reloads and the moves. */
export function placementOf(context: Context, plan: Plan): Placement {
  const { problem } = context.input;
  const segments = new Segments(context);
  for (let block = 0; block < problem.blockCount; block++) {
    for (let id = plan.firstStay[block]; id < plan.endStay[block]; id++) segments.addStay(plan.stays[id]);
  }
  return segments.finish();
}

/** The place of a value that has no segment yet. */
const UNPLACED: Place = REMAT - 1;

/** A segment runs on over code in which its value is dead, so most values end with one home. */
class Segments {
  private readonly builder: PlacementBuilder;
  /** By value: the place of its latest segment, and up to where its places are settled. */
  private readonly places: Int32Array;
  private readonly ends: Int32Array;
  private readonly isEverOnStack: Uint8Array;

  constructor(private readonly context: Context) {
    const { valueCount } = context.input.problem;
    this.builder = startingHomes(context.input);
    this.places = newIntegers(valueCount).fill(UNPLACED);
    this.ends = newIntegers(valueCount);
    this.isEverOnStack = newBytes(valueCount);
  }

  addStay(stay: Stay): void {
    if (stay.isEmpty) return;
    const { value, moves } = stay;
    const last = instructionAt(stay.to - 1);
    // A place holds for a whole instruction. The rewriter still finds an input in the register that it has just left.
    const end = stay.endsWithin(last) && this.context.input.liveness.covers(value, stay.to) ? last : last + 1;
    let from = instructionAt(stay.from);
    let register = stay.firstRegister;
    for (let index = 0; moves !== undefined && index < moves.length && moves[index].before < end; index++) {
      this.addRun(value, from, moves[index].before, register);
      ({ before: from, register } = moves[index]);
    }
    this.addRun(value, from, end, register);
  }

  finish(): Placement {
    const { problem } = this.context.input;
    for (let value = 0; value < problem.valueCount; value++) {
      if (this.context.isCandidate(value)) this.stayOutUntil(value, problem.instructionCount);
    }
    this.shareSlots();
    return this.builder.build();
  }

  private addRun(value: ValueId, from: InstructionId, to: InstructionId, register: Place): void {
    if (register === NONE || from >= to) return;
    this.stayOutUntil(value, from);
    this.move(value, from, register);
    this.ends[value] = to;
  }

  private stayOutUntil(value: ValueId, until: InstructionId): void {
    const { problem, liveness } = this.context.input;
    const from = this.ends[value];
    if (from >= until) return;
    const range = liveness.rangeReaching(value, earlyPoint(from));
    if (range === liveness.endRange(value) || liveness.from(range) >= earlyPoint(until)) return;
    this.move(value, from, placeOutsideRegisters(problem, value));
  }

  private move(value: ValueId, before: InstructionId, place: Place): void {
    const { places } = this;
    if (place !== places[value]) this.builder.addSegment(value, places[value] === UNPLACED ? 0 : before, place);
    places[value] = place;
    if (place === STACK) this.isEverOnStack[value] = 1;
  }

  /** A phi function whose arguments have its slot costs nothing in memory. The `slots` phase knows only of copies. */
  private shareSlots(): void {
    const { input, webOf } = this.context;
    const { problem } = input;
    const mayShare = (value: ValueId): boolean =>
      this.isEverOnStack[value] === 1 &&
      problem.frameObjectOf(value) === NONE &&
      !problem.valueIs(value, ValueTrait.MemoryBound);
    const tenants = newIntegers(problem.valueCount);
    const hasParameter = newBytes(problem.valueCount);
    for (let value = 0; value < problem.valueCount; value++) if (mayShare(value)) tenants[webOf[value]]++;
    for (const value of problem.columns.parameterValue) if (mayShare(value)) hasParameter[webOf[value]] = 1;
    for (let value = 0; value < problem.valueCount; value++) {
      const web = webOf[value];
      if (hasParameter[web] === 1 && tenants[web] > 1 && mayShare(value)) this.builder.setSlot(value, web);
    }
  }
}

/** Turns ranges of steps into ranges of the printed code, in which a block may stand anywhere, and more than once. */
import { type Allocation, BindingKind, InstructionTrait, type Location, NONE } from '@placement/contracts';
import { newIntegers, type Problem, type VariableLocations } from '@placement/contracts';
import type { EarlyWrite } from '@placement/machine-ir';
import type { Fact } from './facts.js';
import type { Spot, TraceReader } from './trace-reader.js';

export interface PrintedRange {
  readonly fact: Fact;
  readonly location: Location;
  readonly from: Spot;
  to: Spot;
}

export class PrintedRanges {
  readonly all: PrintedRange[] = [];
  private readonly latest = new Map<Fact, PrintedRange>();
  /** By entry of the trace. */
  private readonly spots: Int32Array;

  constructor(
    private readonly problem: Problem,
    private readonly allocation: Allocation,
    private readonly trace: TraceReader,
    private readonly earlyWrites: readonly EarlyWrite[],
  ) {
    const spots = (this.spots = newIntegers(trace.lines.length));
    for (let entry = spots.length - 1; entry >= 0; entry--) {
      const isLabel = trace.instructions[entry] === NONE && entry + 1 < spots.length;
      spots[entry] = isLabel ? spots[entry + 1] : trace.lines[entry] * 2;
    }
  }

  addAll(locations: VariableLocations, facts: readonly Fact[]): void {
    const { problem, allocation, trace } = this;
    const firstRanges = this.firstRangesOf(locations);
    for (let entry = 0; entry < trace.steps.length; entry++) {
      const step = trace.steps[entry];
      if (step === NONE) continue;
      const block = problem.flow.blockOf(trace.instructions[entry]);
      if (step !== allocation.firstStepOf(problem.firstInstruction(block))) continue;
      const writes = this.earlyWrites.length === 0 ? [] : this.earlyWritesFrom(entry);
      for (let range = firstRanges[block]; range < firstRanges[block + 1]; range++) {
        const fact = facts[locations.bindingOf(range)];
        const location = locations.locationOf(range);
        const first = entry + locations.from(range) - step;
        const to = this.endOf(entry + locations.to(range) - step - 1);
        let from = this.spots[first];
        if (block === 0) this.addArrival(fact, first, from);
        for (const { register, line, until } of writes) {
          if (register !== location || from >= until * 2 || to <= line * 2 + 2) continue;
          this.add(fact, location, from, line * 2 + 2);
          from = until * 2;
        }
        this.add(fact, location, from, to);
      }
    }
  }

  private firstRangesOf(locations: VariableLocations): Int32Array {
    const { problem, allocation } = this;
    const firstRanges = newIntegers(problem.blockCount + 1).fill(locations.rangeCount);
    for (let block = 0, range = 0; block < problem.blockCount; block++) {
      const start = allocation.firstStepOf(problem.firstInstruction(block));
      while (range < locations.rangeCount && locations.from(range) < start) range++;
      firstRanges[block] = range;
    }
    return firstRanges;
  }

  /** Those within the run of steps that starts at the entry, or that reach out of it. */
  private earlyWritesFrom(entry: number): EarlyWrite[] {
    const { steps, lines } = this.trace;
    let end = entry;
    while (steps[end] !== NONE) end++;
    const writes = this.earlyWrites.filter(({ line, until }) => until > lines[entry] && line < lines[end]);
    return writes.sort((one, other) => one.line - other.line);
  }

  /** A range holds as its last step starts. If that is several machine instructions, an early one may end it. */
  private endOf(entry: number): Spot {
    const { problem, allocation, trace, spots } = this;
    const at = trace.instructions[entry];
    const block = problem.flow.blockOf(at);
    const isEdit = trace.steps[entry] !== allocation.stepOf(at);
    const isLast = !isEdit && at === problem.terminatorOf(block);
    const isCall = !isEdit && problem.instructionIs(at, InstructionTrait.Call);
    const endsEarly = isLast ? problem.firstEdge(block) === problem.endEdge(block) : !isCall && trace.sizeOf(entry) > 1;
    return endsEarly && trace.sizeOf(entry) > 0 ? spots[entry] + 1 : spots[entry + 1];
  }

  /** A parameter is in the register that the entry instruction names from the function's first byte on. */
  private addArrival(fact: Fact, firstEntry: number, from: Spot): void {
    const { problem, allocation, trace } = this;
    const def = fact.kind === BindingKind.Value ? problem.defOf(0, fact.target) : NONE;
    if (def === NONE || trace.steps[firstEntry] !== allocation.firstStepOf(1)) return;
    const afterEntry = this.spots[trace.steps.indexOf(allocation.stepOf(0)) + 1];
    this.add(fact, allocation.locationOf(def), 0, Math.min(afterEntry + 1, from));
  }

  private add(fact: Fact, location: Location, from: Spot, to: Spot): void {
    if (from >= to) return;
    const previous = this.latest.get(fact);
    if (previous?.location === location && previous.to === from) {
      previous.to = to;
      return;
    }
    const range = { fact, location, from, to };
    this.all.push(range);
    this.latest.set(fact, range);
  }
}

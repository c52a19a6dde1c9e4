import { earlyPoint, InstructionTrait, latePoint, NONE, type RegisterId, Registers } from '@placement/contracts';
import type { RegisterSet, RegisterSetColumn, ValueId } from '@placement/contracts';
import { buildInterferenceGraph, type InterferenceGraph, Squeeze } from '@placement/interference';
import type { Span, Terrain } from './terrain.js';

/** A function with more interferences than this is not split. */
const MOST_PAIRS = 4_000_000;

/** To keep a value in memory over some spans. */
export interface Absence {
  readonly value: ValueId;
  readonly spans: readonly Span[];
}

/**
 * The interference graph, with a direction: one range contains another if it has no reference where that one is live,
 * and so can wait in memory for as long. Calls count as ranges that hold the caller-saved registers.
 */
export class ContainmentGraph {
  /** By value: the colours that it could take if it were split around its calls. */
  readonly colours: RegisterSetColumn;
  private readonly graph: InterferenceGraph | undefined;
  private readonly calls: Span[][];

  constructor(private readonly terrain: Terrain) {
    const { machine, problem, liveness, masks } = terrain.input;
    this.calls = Array.from({ length: problem.blockCount }, () => []);
    for (let at = 0; at < problem.instructionCount; at++) {
      const block = problem.flow.blockOf(at);
      if (problem.instructionIs(at, InstructionTrait.Call)) this.calls[block].push({ block, from: at, to: at + 1 });
    }
    this.colours = Registers.column(problem.valueCount, machine);
    for (let value = 0; value < problem.valueCount; value++) {
      const isCut = masks.crossesCall(value) && terrain.isWorthSplitting(value) && !terrain.isExhausted;
      this.colours[value] = isCut
        ? Registers.union(masks.poolOf(value), this.poolBetweenCalls(value))
        : masks.poolOf(value);
    }
    this.graph = buildInterferenceGraph(problem, liveness, this.colours, MOST_PAIRS, machine);
    if (this.graph === undefined) terrain.input.noteFallback?.('too many interferences for a containment graph');
  }

  /** A fresh count of the colours that each value's neighbours can block. */
  squeeze(): Squeeze {
    const { machine, problem } = this.terrain.input;
    const edgeless = { start: new Int32Array(problem.valueCount + 1), neighbours: new Int32Array(0) };
    return new Squeeze(machine, problem, this.graph ?? edgeless);
  }

  neighboursOf(value: ValueId): Int32Array {
    return this.graph?.neighbours.subarray(this.graph.start[value], this.graph.start[value + 1]) ?? new Int32Array(0);
  }

  /** The ways to free a colour for a value: split it around those that block the colour, or split them around it. */
  waysToFree(value: ValueId, colour: RegisterId, colourOf: (value: ValueId) => RegisterId): Absence[][] {
    const { terrain } = this;
    if (this.graph === undefined) return [];
    const neighbours = this.neighboursOf(value);
    const { aliases } = terrain.input.machine.registers[colour];
    const holders = [...neighbours.filter((neighbour) => aliases.includes(colourOf(neighbour)))];
    const calls = Registers.has(terrain.input.masks.poolOf(value), colour) ? [] : this.callsCrossedBy(value);
    terrain.charge(neighbours.length >> 3);
    const ways: Absence[][] = [];
    if (holders.every((holder) => this.contains(holder, value))) {
      const around = holders.map((holder) => ({ value: holder, spans: terrain.spansOf(value) }));
      ways.push([...around, { value, spans: calls }]);
    }
    if (holders.length > 0 && holders.every((holder) => this.contains(value, holder))) {
      ways.push([{ value, spans: [...calls, ...holders.flatMap((holder) => terrain.spansOf(holder))] }]);
    }
    return ways;
  }

  private contains(outer: ValueId, inner: ValueId): boolean {
    const { problem, liveness } = this.terrain.input;
    const { occurrences } = problem;
    for (let index = 0; index < occurrences.count(outer); index++) {
      const at = occurrences.instructionOf(occurrences.operandOf(outer, index));
      this.terrain.charge(1);
      if (liveness.covers(inner, earlyPoint(at)) || liveness.covers(inner, latePoint(at))) return false;
    }
    return true;
  }

  private callsCrossedBy(value: ValueId): Span[] {
    const { liveness } = this.terrain.input;
    const blocks = new Set(this.terrain.spansOf(value).map(({ block }) => block));
    return [...blocks].flatMap((block) => this.calls[block].filter(({ from }) => liveness.crosses(value, from)));
  }

  private poolBetweenCalls(value: ValueId): RegisterSet {
    const { terrain } = this;
    const { machine, problem } = terrain.input;
    let pool = machine.classes[problem.classOf(value)].allocatable;
    let from = 0;
    for (const call of [...this.callsCrossedBy(value), { from: problem.instructionCount, to: NONE }]) {
      pool = Registers.intersect(pool, terrain.poolOver(value, from, call.from));
      from = call.to;
    }
    return pool;
  }
}

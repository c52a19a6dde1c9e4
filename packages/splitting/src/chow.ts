import { type Cut, earlyPoint, firstAbove, type InstructionId, isRegister, NONE } from '@placement/contracts';
import { type Placement, Registers, type RegisterSet, type SplitMethod, STACK } from '@placement/contracts';
import type { ValueId } from '@placement/contracts';
import { Timelines } from '@placement/interference';
import { type Span, Terrain } from './terrain.js';

/**
 * The splitting of priority-based colouring (Chow and Hennessy, "The Priority-Based Coloring Approach to Register
 * Allocation", 1990). An uncoloured range grows a piece breadth-first from a defining block, for as long as some colour
 * stays free in all of it, and then does the same with the rest. A piece whose moves cost more than it saves stays in
 * memory.
 *
 * Chow and Hennessy split while they colour. Here the colours come from a first run of the allocator, and a range holds
 * a colour only where it is live in a block, not for all of the block.
 */
export const chow: SplitMethod = {
  name: 'chow',
  cut(input) {
    const terrain = new Terrain(input);
    const placement = input.place([]);
    const uncoloured = terrain.uncoloured(placement);
    if (uncoloured.length === 0) return [];
    const colours = new Colours(terrain, placement);
    return uncoloured.flatMap((value) => (terrain.isExhausted ? [] : new Range(terrain, colours, value).split()));
  },
};

class Range {
  private readonly spans: readonly Span[];
  private readonly starts: Int32Array;
  /** By span: the piece that has taken it, or `NONE`. */
  private readonly pieces: Int32Array;

  constructor(
    private readonly terrain: Terrain,
    private readonly colours: Colours,
    private readonly value: ValueId,
  ) {
    this.spans = terrain.spansOf(value);
    this.starts = Int32Array.from(this.spans, ({ from }) => from);
    this.pieces = new Int32Array(this.spans.length).fill(NONE);
  }

  split(): Cut[] {
    const { terrain, value, pieces, spans } = this;
    const mentions = terrain.mentionsOf(value);
    const defs = mentions.filter((at) => terrain.input.problem.defOf(at, value) !== NONE);
    const kept = new Set<number>();
    for (const seed of [...defs, ...mentions].map((at) => this.spanAt(at))) {
      if (seed === NONE || pieces[seed] !== NONE || terrain.isExhausted) continue;
      const { members, free } = this.grow(seed);
      const region = members.map((member) => spans[member]);
      const saving = terrain.spillCost(value, (at) => pieces[this.spanAt(at)] === seed);
      if (Registers.isEmpty(free) || saving <= terrain.borderCost(value, region)) continue;
      this.colours.take(value, region, free);
      kept.add(seed);
    }
    if (kept.size === 0) return [];
    return spans.map(({ from, to }, index) => ({
      value,
      from,
      to,
      piece: kept.has(pieces[index]) ? pieces[index] : STACK,
    }));
  }

  /** The piece takes its seed's number. */
  private grow(seed: number): { members: number[]; free: RegisterSet } {
    const { problem } = this.terrain.input;
    const members = [seed];
    let free = this.colours.freeOver(this.value, this.spans[seed]);
    this.pieces[seed] = seed;
    for (const member of members) {
      const { block, to } = this.spans[member];
      if (to < problem.endInstruction(block)) continue;
      for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
        const next = this.spanAt(problem.firstInstruction(problem.targetOf(edge)));
        if (next === NONE || this.pieces[next] !== NONE) continue;
        const left = Registers.intersect(free, this.colours.freeOver(this.value, this.spans[next]));
        if (Registers.isEmpty(left)) continue;
        free = left;
        this.pieces[next] = seed;
        members.push(next);
      }
    }
    return { members, free };
  }

  private spanAt(instruction: InstructionId): number {
    const index = firstAbove(this.starts, 0, this.starts.length, instruction) - 1;
    return index >= 0 && instruction < this.spans[index].to ? index : NONE;
  }
}

/** Where each colour is taken. */
class Colours {
  private readonly taken: Timelines;

  constructor(
    private readonly terrain: Terrain,
    placement: Placement,
  ) {
    const { machine, problem, liveness } = terrain.input;
    this.taken = new Timelines(problem, machine);
    for (let value = 0; value < problem.valueCount; value++) {
      if (placement.isSplit(value) || !isRegister(placement.homeOf(value))) continue;
      for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
        this.taken.of(problem.classOf(value)).take(placement.homeOf(value), liveness.from(range), liveness.to(range));
      }
    }
  }

  freeOver(value: ValueId, { from, to }: Span): RegisterSet {
    const { problem, liveness } = this.terrain.input;
    const first = Math.max(earlyPoint(from), liveness.from(liveness.rangeReaching(value, earlyPoint(from))));
    const end = liveness.covers(value, earlyPoint(to) - 1) ? earlyPoint(to) : earlyPoint(to) - 1;
    const pool = this.terrain.poolOver(value, from, to);
    this.terrain.charge(1);
    return this.taken.of(problem.classOf(value)).freeAmong(pool, first, end);
  }

  take(value: ValueId, region: readonly Span[], free: RegisterSet): void {
    const { machine, problem } = this.terrain.input;
    const classId = problem.classOf(value);
    const colour = machine.firstOf(classId, free);
    for (const { from, to } of region) this.taken.of(classId).take(colour, earlyPoint(from), earlyPoint(to));
  }
}

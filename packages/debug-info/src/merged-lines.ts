/** Where equal tails are merged, one line does the work of several, and may say only what is true of them all. */
import { type InstructionId, type Location, newIntegers, NONE } from '@placement/contracts';
import type { Compaction } from '@placement/machine-ir';
import type { Fact } from './facts.js';
import type { PrintedRange } from './printed-ranges.js';
import type { Spot } from './trace-reader.js';

export class MergedLines {
  /** By line of the original that others are merged into: those others. */
  private readonly sharers = new Map<number, number[]>();
  /** In order: each line of the original that is merged, or that others are merged into. */
  private readonly involved: number[] = [];
  /** By line of the original: how many of the involved ones come before it. */
  private readonly ranks: Int32Array;

  constructor(private readonly compaction: Compaction) {
    const { length } = compaction.positions;
    for (let line = 0; line < length; line++) {
      const kept = this.keptFor(line);
      if (kept !== line && this.sharers.get(kept)?.push(line) === undefined) this.sharers.set(kept, [line]);
    }
    this.ranks = newIntegers(length + 1);
    for (let line = 0; line < length; line++) {
      if (this.isDropped(line) || this.sharers.has(line)) this.involved.push(line);
      this.ranks[line + 1] = this.involved.length;
    }
  }

  /** By entry of the trace that has merged lines: the other instructions whose work they do. */
  sharersOfEntries(): ReadonlyMap<number, InstructionId[]> {
    const { trace } = this.compaction.original;
    const byEntry = new Map<number, InstructionId[]>();
    if (trace === undefined || this.sharers.size === 0) return byEntry;
    const entries = newIntegers(this.ranks.length).fill(NONE);
    for (let entry = 0; entry + 1 < trace.lines.length; entry++) {
      entries.fill(entry, trace.lines[entry], trace.lines[entry + 1]);
    }
    this.sharers.forEach((others, kept) => {
      const instructions = others.map((line) => trace.instructions[entries[line]]).filter((at) => at >= 0);
      byEntry.set(entries[kept], instructions.concat(byEntry.get(entries[kept]) ?? []));
    });
    return byEntry;
  }

  /** Takes ranges of the original's lines to the final ones. */
  project(ranges: readonly PrintedRange[]): PrintedRange[] {
    const covered = new Map<Fact, Map<Location, Set<number>>>();
    for (const { fact, location, from, to } of ranges) {
      for (let rank = this.ranks[(from + 1) >> 1]; rank < this.ranks[to >> 1]; rank++) {
        const byLocation = covered.get(fact) ?? new Map<Location, Set<number>>();
        covered.set(fact, byLocation.set(location, (byLocation.get(location) ?? new Set()).add(this.involved[rank])));
      }
    }
    const projected: PrintedRange[] = [];
    for (const { fact, location, from, to } of ranges) {
      const lines = covered.get(fact)?.get(location);
      const add = (start: Spot, end: Spot): void => {
        const range = { fact, location, from: this.spotFor(start), to: this.spotFor(end) };
        if (range.from < range.to) projected.push(range);
      };
      let start = from;
      for (let rank = this.ranks[from >> 1]; rank < this.ranks[(to + 1) >> 1]; rank++) {
        const line = this.involved[rank];
        if (this.sharers.get(line)?.every((other) => lines?.has(other)) !== false) continue;
        add(start, line * 2);
        start = line * 2 + 2;
      }
      add(start, to);
    }
    return projected;
  }

  private spotFor(spot: Spot): Spot {
    return this.compaction.positions[spot >> 1] * 2 + (this.isDropped(spot >> 1) ? 0 : spot & 1);
  }

  private isDropped(line: number): boolean {
    return (this.compaction.twins?.[line] ?? 0) !== 0;
  }

  private keptFor(line: number): number {
    const { twins } = this.compaction;
    let kept = line;
    while (twins !== undefined && twins[kept] !== 0) kept = twins[kept] - 1;
    return kept;
  }
}

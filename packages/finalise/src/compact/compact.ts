import { newIntegers, NONE } from '@placement/contracts';
import {
  ALIGN,
  type FinishedFunction,
  immediate,
  label,
  Line,
  type MachineFunction,
  Meaning,
} from '@placement/machine-ir';
import { LABEL } from '@placement/machine-ir/internal';
import type { Finisher, LayoutRules } from '../finisher.js';
import { chooseLoopTops } from './align-loops.js';
import { mergeTails } from './merge-tails.js';
import { Course, Paths } from './paths.js';

/** Merges equal tails and aligns loops. It gives the same function if nothing moves. */
export function compact(selected: MachineFunction, finished: FinishedFunction, finisher: Finisher): FinishedFunction {
  const rules = finisher.layoutRules;
  const isWorthTrying = rules !== undefined && selected.isOptimised && selected.problem.blockCount > 1;
  return isWorthTrying ? rearrange(new Paths(selected, finished), finished, rules) : finished;
}

function rearrange(paths: Paths, original: FinishedFunction, rules: LayoutRules): FinishedFunction {
  const hasMerged = mergeTails(paths);
  const tops = chooseLoopTops(paths);
  if (!hasMerged && tops.length === 0) return original;
  const { lines, positions } = new LineWriter(paths, rules).writeAll(tops);
  const { bodyStart, latePrologues, frame, jumpTables, landings, handlers, trace, earlyWrites } = original;
  return {
    lines,
    bodyStart: positions[bodyStart],
    latePrologues,
    frame,
    jumpTables,
    landings,
    handlers,
    trace: trace && { ...trace, lines: trace.lines.map((line) => positions[line]) },
    earlyWrites: earlyWrites.map(({ register, line, until }) => ({
      register,
      line: positions[line],
      until: positions[until],
    })),
    compaction: { original, positions, twins: hasMerged ? paths.twins : undefined },
  };
}

/** Writes the kept lines, each after all labels that lead to it, and with a jump if what follows it stands elsewhere. */
class LineWriter {
  readonly lines: Line[] = [];
  readonly positions: Int32Array;
  /** The labels of each place, as lists: one more than the first by place, and than the next by label. */
  private readonly firstLabels: Int32Array;
  private readonly nextLabels: Int32Array;

  constructor(
    private readonly paths: Paths,
    private readonly rules: LayoutRules,
  ) {
    this.positions = newIntegers(paths.lines.length + 1);
    this.firstLabels = newIntegers(paths.lines.length + 1);
    this.nextLabels = newIntegers(paths.labelCount);
    for (let id = paths.labelCount - 1; id >= 0; id--) {
      if (paths.lineOf(id) === NONE) continue;
      const place = paths.placeAt(paths.lineOf(id));
      this.nextLabels[id] = this.firstLabels[place];
      this.firstLabels[place] = id + 1;
    }
  }

  writeAll(tops: readonly number[]): this {
    const { paths, lines, positions, firstLabels } = this;
    const { courses, twins } = paths;
    const count = paths.lines.length;
    let isReached = true;
    let topCount = 0;
    for (let at = paths.entry; at < count;) {
      if (firstLabels[at] !== 0) {
        const isTop = topCount < tops.length && tops[topCount] === at;
        if (isTop) topCount++;
        this.writeLabels(at, isTop);
        isReached = true;
      }
      positions[at] = lines.length;
      lines.push(paths.lines[at]);
      positions[at + 1] = lines.length;
      let next = at + 1;
      while (courses[next] >= Course.Label || twins[next] !== 0) next++;
      if (courses[at] === Course.Stops) isReached = false;
      else if (next > at + 1) isReached &&= this.continueFrom(at, next);
      for (at += 2; at <= next; at++) positions[at] = lines.length;
      at = next;
    }
    this.writeLabels(count, false);
    positions[count] = lines.length;
    return this;
  }

  private writeLabels(place: number, isAligned: boolean): void {
    const { lines, paths } = this;
    const { power, mostPadding } = this.rules.loopAlignment;
    if (isAligned) lines.push(new Line(ALIGN, [immediate(power), immediate(mostPadding)]));
    for (let id = this.firstLabels[place] - 1; id !== NONE; id = this.nextLabels[id] - 1) {
      const defining = paths.lineOf(id);
      lines.push(paths.courses[defining] === Course.Label ? paths.lines[defining] : new Line(LABEL, [label(id)]));
    }
  }

  /** Has control go on from the line just written, with `next` to be written after it. Says whether it falls through. */
  private continueFrom(at: number, next: number): boolean {
    const { paths, lines } = this;
    const place = paths.placeAt(at + 1);
    if (place === next) return true;
    const destination = label(this.firstLabels[place] - 1);
    const line = paths.lines[at];
    const { meaning, opposite } = line.opcode;
    if (meaning !== Meaning.Branch || opposite === undefined || paths.targetOf(at) !== next) {
      lines.push(new Line(this.rules.jump, [destination]));
      return false;
    }
    lines[lines.length - 1] = line.restated(opposite(), line.args.with(-1, destination));
    return true;
  }
}

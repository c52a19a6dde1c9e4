/**
 * Cross jumping (Wulf and others 1975): of two equal runs of lines that lead to the same place, only one is kept.
 *
 *     .L1: movl $1,%esi; movq %rbx,%rdi; call f; jmp .L9        .L1: movl $1,%esi
 *     .L2: movl $2,%esi; movq %rbx,%rdi; call f; jmp .L9        .L7: movq %rbx,%rdi; call f; jmp .L9
 *                                                               .L2: movl $2,%esi; jmp .L7
 *
 * The runs that lead to one place form a trie, read backwards. A node is a line, whose first child is the line that
 * falls into it; further children are in a hash table. Once whole blocks are merged, branches to them are equal too, so
 * it goes round again.
 */
import { newIntegers, NONE } from '@placement/contracts';
import { Kind, Meaning } from '@placement/machine-ir';
import { areSame } from '@placement/machine-ir/internal';
import { Course, isFrameRule, type Paths } from './paths.js';

const MOST_ROUNDS = 6;
const MOST_PROBES = 16;
/** A jump that is run must save this many instructions, and this many more for each of its runs in a call, up to a limit. */
const LEAST_SAVING = 1;
const SAVING_FOR_A_RUN = 10;
const MOST_SAVING_ASKED = 16;

/** Gives lines their twins, and says whether any got one. */
export function mergeTails(paths: Paths): boolean {
  if (paths.ends.length === 0) return false;
  const merger = new Merger(paths);
  for (let round = 0; round < MOST_ROUNDS && merger.runRound(); round++);
  return merger.hasMerged;
}

class Merger {
  hasMerged = false;
  private hasMovedLabel = false;
  /** Pairs, with open addressing: one more than a line, and the place that it leads to. */
  private readonly table: Int32Array;
  private readonly mask: number;
  /** Where the latest search that failed may put its line, or `NONE`. */
  private vacancy = NONE;

  constructor(private readonly paths: Paths) {
    const size = 4 << (31 - Math.clz32(paths.ends.length));
    this.mask = size - 1;
    this.table = newIntegers(2 * size);
  }

  /** Says whether another round may find more. */
  runRound(): boolean {
    const { ends } = this.paths;
    if (this.hasMerged) this.table.fill(0);
    this.hasMovedLabel = false;
    for (let index = 0; index < ends.length; index++) if (ends[index] !== NONE) ends[index] = this.shorten(ends[index]);
    return this.hasMovedLabel;
  }

  /** Gives the line that the run now ends with, or `NONE`. */
  private shorten(end: number): number {
    const { paths, table } = this;
    if (paths.twins[end] !== 0) return NONE;
    const root = paths.placeAfter(end);
    let cut = NONE;
    let cutTwin = NONE;
    for (let line = end, place = root; line !== NONE && line !== root; line = paths.before(line)) {
      if (!this.mayMerge(line)) break;
      const rival = this.findRival(line, place);
      if (rival === NONE && this.vacancy !== NONE) {
        table[this.vacancy] = line + 1;
        table[this.vacancy + 1] = place;
      }
      if (rival === NONE || (rival >= line && rival <= end)) break;
      place = rival;
      if (paths.isGlued(line)) continue;
      cut = line;
      cutTwin = rival;
    }
    if (cut === NONE || !this.isWorthMerging(cut, end, cutTwin)) return end;
    const last = paths.before(cut);
    this.merge(cut, end, cutTwin);
    if (last === cut - 1) paths.addLabel(cutTwin);
    return last;
  }

  private mayMerge(line: number): boolean {
    const { lines, entry } = this.paths;
    return line > entry && lines[line].opcode.meaning !== Meaning.Assembly && !isFrameRule(lines, line);
  }

  /** A kept line that is equal to this one, and leads to the place or to its like. */
  private findRival(line: number, place: number): number {
    const { paths, table, mask } = this;
    const falling = place === NONE ? NONE : paths.before(place);
    if (falling !== NONE && this.areEqual(line, falling)) return falling;
    const hash = this.hashOf(line, place);
    this.vacancy = NONE;
    for (let probe = 0; probe < MOST_PROBES; probe++) {
      const at = ((hash + probe) & mask) * 2;
      const rival = table[at] - 1;
      if (rival === NONE) {
        this.vacancy = at;
        break;
      }
      if (table[at + 1] === place && paths.twins[rival] === 0 && this.areEqual(line, rival)) return rival;
    }
    return NONE;
  }

  private hashOf(line: number, place: number): number {
    const { opcode, args } = this.paths.lines[line];
    let hash = place + (opcode.spelling.length << 20);
    for (let index = 0; index < args.length; index++) {
      const { kind, id, offset, symbol } = args[index];
      const isTarget = kind === Kind.Label && opcode.meaning === Meaning.Branch;
      hash = Math.imul(hash + (isTarget ? this.paths.targetOf(line) : id + (offset << 6)), 0x01000193);
      for (let at = 0; at < symbol.length; at++) hash = Math.imul(hash + symbol.charCodeAt(at), 0x01000193);
    }
    return Math.imul(hash, 0x9e3779b1) >>> 8;
  }

  private areEqual(one: number, other: number): boolean {
    const { paths } = this;
    const { opcode, args } = paths.lines[one];
    const rival = paths.lines[other];
    if (opcode !== rival.opcode || args.length !== rival.args.length) return false;
    const isBranch = opcode.meaning === Meaning.Branch;
    for (let index = args.length - (isBranch ? 2 : 1); index >= 0; index--) {
      if (!areSame(args[index], rival.args[index])) return false;
    }
    if (isBranch && paths.targetOf(one) !== paths.targetOf(other)) return false;
    return paths.isGlued(one) === paths.isGlued(other) && this.mayMerge(other);
  }

  /** It also makes sure that the way from the twin stays clear of the run, and ends just where that does. */
  private isWorthMerging(cut: number, end: number, cutTwin: number): boolean {
    const { paths } = this;
    const { courses, lines } = paths;
    const entering = paths.before(cut);
    const leaving = courses[end] === Course.Stops ? 0 : 1;
    let saving = leaving - (entering === NONE ? 0 : 1);
    let jumps = -leaving;
    let frequency = paths.frequencyAt(cut);
    let twin = cutTwin;
    for (let line = cut; line <= end; line++) {
      if (courses[line] === Course.Label) {
        frequency = Math.max(frequency, paths.frequencyAt(line));
        continue;
      }
      if (twin === NONE || (twin >= cut && twin <= end) || !this.areEqual(line, twin)) return false;
      saving += lines[line].opcode.length;
      const next = paths.placeAfter(twin);
      if (next !== NONE && next !== twin + 1 && paths.before(next) !== twin) jumps++;
      twin = next;
    }
    if (twin !== paths.placeAfter(end)) return false;
    const runs = jumps * frequency + (entering === NONE ? 0 : Math.min(paths.frequencyAt(entering), frequency));
    return saving >= LEAST_SAVING + Math.min(Math.floor(Math.max(runs, 0) * SAVING_FOR_A_RUN), MOST_SAVING_ASKED);
  }

  private merge(cut: number, end: number, cutTwin: number): void {
    const { paths } = this;
    this.hasMerged = true;
    if (paths.courses[cut - 1] === Course.Label) this.hasMovedLabel = true;
    for (let line = cut, twin = cutTwin; line <= end; line++) {
      if (paths.courses[line] === Course.Label) {
        this.hasMovedLabel = true;
        continue;
      }
      paths.twins[line] = twin + 1;
      twin = paths.placeAfter(twin);
    }
  }
}

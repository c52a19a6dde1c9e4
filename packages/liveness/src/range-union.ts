import { firstAbove, type Liveness, type Point, type ValueId } from '@placement/contracts';

/** Ranges in program order. */
interface Run {
  readonly froms: Point[];
  readonly tos: Point[];
}

/** Ranges join a run only if it is at most this many times as long, since they may move all of it. */
const STEEPEST_MERGE = 64;

/** The sorted ranges of values that share a place, and so never overlap. */
export class RangeUnion {
  /** Each is far shorter than the one before. Most unions have one. */
  private readonly runs: Run[];

  constructor(liveness: Liveness, value: ValueId) {
    const run: Run = { froms: [], tos: [] };
    for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
      run.froms.push(liveness.from(range));
      run.tos.push(liveness.to(range));
    }
    this.runs = [run];
  }

  get froms(): readonly Point[] {
    return this.whole().froms;
  }

  get tos(): readonly Point[] {
    return this.whole().tos;
  }

  get size(): number {
    let size = 0;
    for (let index = 0; index < this.runs.length; index++) size += this.runs[index].froms.length;
    return size;
  }

  overlaps(other: RangeUnion): boolean {
    for (let mine = 0; mine < this.runs.length; mine++) {
      for (let theirs = 0; theirs < other.runs.length; theirs++) {
        if (overlap(this.runs[mine], other.runs[theirs])) return true;
      }
    }
    return false;
  }

  absorb(other: RangeUnion): void {
    const { runs } = this;
    const added = other.whole();
    if (isFarLonger(runs[runs.length - 1], added)) runs.push({ froms: [], tos: [] });
    merge(runs[runs.length - 1], added);
    while (runs.length > 1 && !isFarLonger(runs[runs.length - 2], runs[runs.length - 1])) this.mergeLast();
  }

  private whole(): Run {
    while (this.runs.length > 1) this.mergeLast();
    return this.runs[0];
  }

  private mergeLast(): void {
    const { runs } = this;
    merge(runs[runs.length - 2], runs[runs.length - 1]);
    runs.pop();
  }
}

function isFarLonger(run: Run, other: Run): boolean {
  return run.froms.length > (other.froms.length + 1) * STEEPEST_MERGE;
}

function overlap(run: Run, other: Run): boolean {
  const size = run.froms.length;
  if (other.froms.length > size) return overlap(other, run);
  for (let index = 0, range = 0; index < other.froms.length; index++) {
    range = firstAbove(run.tos, range, size, other.froms[index]);
    if (range === size) return false;
    if (run.froms[range] < other.tos[index]) return true;
  }
  return false;
}

/** From the back, so ranges that arrive in program order move nothing. */
function merge({ froms, tos }: Run, added: Run): void {
  let mine = froms.length - 1;
  for (let index = 0; index < added.froms.length; index++) {
    froms.push(0);
    tos.push(0);
  }
  for (let theirs = added.froms.length - 1, free = froms.length - 1; theirs >= 0; free--) {
    const takeMine = mine >= 0 && froms[mine] > added.froms[theirs];
    froms[free] = takeMine ? froms[mine] : added.froms[theirs];
    tos[free] = takeMine ? tos[mine--] : added.tos[theirs--];
  }
}

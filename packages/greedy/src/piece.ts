import { type ClassId, NONE, type Point, type RegisterId, type RegisterSet, type ValueId } from '@placement/contracts';
import type { OperandId } from '@placement/contracts';
import type { Ranges } from './ranges.js';

export type PartId = number & { readonly idOf?: 'part' };
export type ArcId = number & { readonly idOf?: 'arc' };

/** A move that disappears if the bundle is, at `point`, in a fixed register, a partner's, or beside its group. */
export class Affinity {
  /** Another of the same piece. */
  next: Affinity | undefined = undefined;
  /** The same move, as the partner sees it. Whoever takes a register tells the twins of its affinities. */
  twin: Affinity | undefined = undefined;
  /** The part that holds the point, once the bundle has parts. */
  part: PartId = NONE;
  /** If the partner is another piece of the same bundle, the arc that leads to it. */
  border: ArcId = NONE;
  /** If it stands for a `Beside` hint, the operand. */
  operand: OperandId = NONE;

  constructor(
    readonly point: Point,
    readonly weight: number,
    /** `NONE` while the partner has no register. */
    public wanted: RegisterId,
  ) {}

  pairWith(twin: Affinity): void {
    this.twin = twin;
    twin.twin = this;
  }
}

/** Values that never overlap and would like one register. They start as one piece. */
export class Bundle {
  /** The first of the list that its whole piece starts with. */
  affinities: Affinity | undefined = undefined;
  /** Its parts are made when a split is first considered. */
  firstPart: PartId = NONE;
  endPart: PartId = NONE;
  /** Kept by `Emphasis`, where a weigher has changed the weights. */
  emphasis: number | undefined = undefined;

  constructor(
    readonly classId: ClassId,
    readonly values: readonly ValueId[],
    readonly isRematerialisable: boolean,
  ) {}

  addAffinity(affinity: Affinity): void {
    affinity.next = this.affinities;
    this.affinities = affinity;
  }
}

export enum Stage {
  /** It may take a free register or evict. */
  Fresh,
  /** It has failed once, and has waited for the fresh pieces, so that a split sees what is really in the way. */
  Deferred,
  /** It only keeps a register free for the rewriter, to stage an operand that is on the stack. */
  Staging,
}

/** What is given one register, or none: a bundle, or some of its parts. */
export class Piece {
  register: RegisterId = NONE;
  stage = Stage.Fresh;
  hasEvicted = false;
  /** Whether it lies within one block. It is known once it has been queued. */
  isLocal = false;
  /** Whether it waits for its turn. The queue passes over the entries of one that has had it early. */
  isWaiting = false;
  /** Marks it during a search for conflicts. */
  visit = 0;
  /** Its parts are this run of `PartGraph.members`. A whole bundle has none until a split is considered. */
  firstMember = 0;
  endMember = 0;

  constructor(
    readonly id: number,
    readonly bundle: Bundle,
    /** A run of `Ranges`. */
    readonly firstRange: number,
    readonly endRange: number,
    readonly start: Point,
    /** How many points it covers. */
    readonly length: number,
    readonly allowed: RegisterSet,
    /** What it saves by being in a register. */
    readonly benefit: number,
    /** The first of a list. */
    readonly affinities: Affinity | undefined,
  ) {}

  get partCount(): number {
    return this.endMember - this.firstMember;
  }
}

/** All of a function's pieces. One is made by adding its ranges in order, and then itself. */
export class Pieces {
  readonly all: Piece[] = [];
  private firstRange = 0;
  private length = 0;

  constructor(readonly ranges: Ranges) {}

  addRange(from: Point, to: Point): void {
    this.length += to - from;
    this.ranges.add(this.all.length, from, to);
  }

  add(bundle: Bundle, allowed: RegisterSet, benefit: number, affinities: Affinity | undefined): Piece {
    const { all, firstRange, ranges, length } = this;
    const start = ranges.from[firstRange];
    const piece = new Piece(all.length, bundle, firstRange, ranges.count, start, length, allowed, benefit, affinities);
    all.push(piece);
    this.firstRange = ranges.count;
    this.length = 0;
    return piece;
  }
}

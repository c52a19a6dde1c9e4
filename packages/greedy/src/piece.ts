import { type ClassId, NONE, type Point, type RegisterId, type RegisterSet, type ValueId } from '@placement/contracts';

export type PartId = number & { readonly idOf?: 'part' };
export type ArcId = number & { readonly idOf?: 'arc' };

/** A move that disappears if the bundle is, at `point`, in a fixed register or in the register of a partner. */
export class Affinity {
  /** The same move, as the partner sees it. Whoever takes a register tells the twins of its affinities. */
  twin: Affinity | undefined = undefined;
  /** The part that holds the point, once the bundle has parts. */
  part: PartId = NONE;
  /** If the partner is another piece of the same bundle, the arc that leads to it. */
  border: ArcId = NONE;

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
  readonly affinities: Affinity[] = [];
  /** Its parts are made when a split is first considered. */
  firstPart: PartId = NONE;
  endPart: PartId = NONE;

  constructor(
    readonly classId: ClassId,
    readonly values: readonly ValueId[],
    readonly isRematerialisable: boolean,
  ) {}
}

export enum Stage {
  /** It may take a free register or evict. */
  Fresh,
  /** It has failed once, and has waited for the fresh pieces, so that a split sees what is really in the way. */
  Deferred,
  /** It only keeps a register free for the rewriter, to stage an operand that is on the stack. */
  Staging,
}

/** Added to a piece's length, so that a short piece's weight depends more on its uses than on its exact length. */
const LENGTH_BIAS = 50;

/** What is given one register, or none: a bundle, or some of its parts. */
export class Piece {
  register: RegisterId = NONE;
  stage = Stage.Fresh;
  /** Benefit for each point. A piece evicts only lighter ones. */
  readonly weight: number;
  /** Marks it during a search for conflicts. */
  visit = 0;
  /** In program order. A whole bundle has none until a split is considered. */
  parts: readonly PartId[] | undefined = undefined;

  constructor(
    readonly id: number,
    readonly bundle: Bundle,
    /** A run of the ranges in `Pieces`. */
    readonly firstRange: number,
    readonly endRange: number,
    /** How many points it covers. */
    readonly length: number,
    readonly allowed: RegisterSet,
    /** What it saves by being in a register. */
    readonly benefit: number,
    readonly affinities: readonly Affinity[],
  ) {
    this.weight = benefit / (length + LENGTH_BIAS);
  }
}

/** All of a function's pieces, and their ranges. A piece is made by adding its ranges in order, and then itself. */
export class Pieces {
  readonly all: Piece[] = [];
  readonly froms: Point[] = [];
  readonly tos: Point[] = [];
  private firstRange = 0;
  private length = 0;

  addRange(from: Point, to: Point): void {
    const { tos } = this;
    this.length += to - from;
    if (tos.length > this.firstRange && tos[tos.length - 1] === from) tos[tos.length - 1] = to;
    else {
      this.froms.push(from);
      tos.push(to);
    }
  }

  add(bundle: Bundle, allowed: RegisterSet, benefit: number, affinities: readonly Affinity[]): Piece {
    const { all, firstRange, tos, length } = this;
    const piece = new Piece(all.length, bundle, firstRange, tos.length, length, allowed, benefit, affinities);
    all.push(piece);
    this.firstRange = tos.length;
    this.length = 0;
    return piece;
  }
}

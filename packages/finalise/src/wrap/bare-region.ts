/**
 * Shrink-wrapping (Chow 1988), for the frame as a whole. The *bare* pieces are those on the ways from the entry to an
 * exit that need no frame. A prologue stands wherever control leaves them, and the frame then stays until the exit, so a
 * bare piece that framed code leads to as well stands twice, as GCC has it.
 */
import { newBytes, newIntegers, NONE } from '@placement/contracts';
import { Exit } from '@placement/machine-ir';
import type { Piece, Pieces } from '../pieces.js';
import type { FrameNeeds } from './frame-needs.js';

/** No more pieces than this are looked at, which bounds the search. */
const MOST_PIECES = 20;
/** It may add this many instructions for each that it saves in a call, and at most the second figure. */
const GROWTH_FOR_A_SAVING = 2;
const MOST_GROWTH = 16;

export enum Wrap {
  Framed,
  Bare,
  /** It stands twice. */
  Both,
  /** It is framed, and bare code leads to it by way of a prologue. */
  Entered,
}

/** By piece. Undefined if the prologue is best at the entry. */
export function findBareRegion(
  pieces: Pieces,
  order: readonly Piece[],
  needs: FrameNeeds,
  prologueSize: number,
): Uint8Array | undefined {
  if (needs.needsFrame(0)) return undefined;
  const candidates = findCandidates(pieces, needs);
  if (!candidates.some((piece) => pieces.exitOf(piece) === Exit.Away)) return undefined;
  const region = new Region(pieces, order, candidates);
  // The pieces furthest from the entry go first, until what is left pays for itself.
  for (; region.trim(); region.members.pop()) {
    const saving = 2 * prologueSize * region.shareOfExits();
    const growth = region.classify(prologueSize);
    if (growth <= Math.min(GROWTH_FOR_A_SAVING * saving, MOST_GROWTH)) return region.wraps;
  }
  return undefined;
}

/** Those that control reaches with no need of a frame, breadth first. */
function findCandidates(pieces: Pieces, needs: FrameNeeds): Piece[] {
  const candidates = [0];
  const seen = [0];
  for (let index = 0; index < candidates.length; index++) {
    for (let way = 0; way < pieces.waysOutOf(candidates[index]); way++) {
      const piece = pieces.successorOf(candidates[index], way);
      if (seen.includes(piece)) continue;
      seen.push(piece);
      if (candidates.length < MOST_PIECES && !needs.needsFrame(piece)) candidates.push(piece);
    }
  }
  return candidates;
}

class Region {
  readonly wraps: Uint8Array;
  /** By piece: how many edges lead to it. */
  private readonly ways: Int32Array;

  constructor(
    private readonly pieces: Pieces,
    order: readonly Piece[],
    public members: Piece[],
  ) {
    this.wraps = newBytes(pieces.count);
    this.ways = newIntegers(pieces.count);
    for (const piece of order) {
      for (let way = 0; way < pieces.waysOutOf(piece); way++) this.ways[pieces.successorOf(piece, way)]++;
    }
  }

  /** Keeps the members that lead to an exit by way of members, and says whether the entry is one. */
  trim(): boolean {
    const { pieces, members } = this;
    const leaving = members.filter((piece) => pieces.exitOf(piece) === Exit.Away);
    for (let count = 0; count < leaving.length;) {
      count = leaving.length;
      for (let index = members.length - 1; index >= 0; index--) {
        const piece = members[index];
        if (!leaving.includes(piece) && this.successorsOf(piece).some((next) => leaving.includes(next))) {
          leaving.push(piece);
        }
      }
    }
    this.members = members.filter((piece) => leaving.includes(piece));
    return this.members.at(0) === 0;
  }

  /** How many of all calls never leave the members, roughly: each branch is taken to have its usual odds. */
  shareOfExits(): number {
    const { pieces, members } = this;
    const shares = members.map((piece): number => (pieces.exitOf(piece) === Exit.Away ? 1 : 0));
    for (let index = 2 * members.length - 1; index >= 0; index--) {
      const piece = members[index % members.length];
      if (pieces.exitOf(piece) === Exit.Away) continue;
      shares[index % members.length] = this.successorsOf(piece).reduce((sum, next, way) => {
        const member = members.indexOf(next);
        return member === NONE ? sum : sum + shares[member] * pieces.shareOf(piece, way);
      }, 0);
    }
    return shares[0];
  }

  /** Fills in `wraps`, and gives how many instructions that adds. */
  classify(prologueSize: number): number {
    const { pieces, members, wraps } = this;
    wraps.fill(Wrap.Framed);
    for (const piece of members) wraps[piece] = Wrap.Bare;
    const edges = members.flatMap((piece) => this.successorsOf(piece));
    const twice = members.filter((piece) => edges.filter((next) => next === piece).length < this.ways[piece]);
    for (const piece of twice) wraps[piece] = Wrap.Both;
    let growth = 0;
    for (const piece of twice) {
      growth += pieces.sizeOf(piece);
      for (const next of this.successorsOf(piece)) {
        if (wraps[next] !== Wrap.Bare) continue;
        wraps[next] = Wrap.Both;
        twice.push(next);
      }
    }
    let prologues = 0;
    for (const next of edges) {
      if (wraps[next] !== Wrap.Framed) continue;
      wraps[next] = Wrap.Entered;
      prologues++;
    }
    return prologues === 0 ? Infinity : growth + (prologues - 1) * prologueSize;
  }

  private successorsOf(piece: Piece): Piece[] {
    const { pieces } = this;
    const first = pieces.waysOutOf(piece) > 0 ? [pieces.successorOf(piece, 0)] : [];
    return pieces.waysOutOf(piece) > 1 ? [first[0], pieces.successorOf(piece, 1)] : first;
  }
}

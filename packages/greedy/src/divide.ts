import { NONE, Registers } from '@placement/contracts';
import { Price } from '@placement/costs';
import { type Costs, reloadPriceOf } from './costs.js';
import { type PartGraph, reverseOf, SEVERED } from './part-graph.js';
import { Affinity, type ArcId, type Bundle, type PartId, type Piece, type Pieces } from './piece.js';

export interface Division {
  readonly inside: Piece[];
  readonly outside: Piece[];
}

/** Parts that are connected, and are to be one piece. */
interface Stretch {
  readonly isInside: boolean;
  readonly firstMember: number;
  endMember: number;
  affinities: Affinity | undefined;
}

/** Stands for the owner of a part of the region, until its piece is known. */
const CHOSEN = -2;

/** Replaces a piece by those of a region of it, one for each connected stretch, and those of the rest. */
export class Divider {
  constructor(
    private readonly graph: PartGraph,
    private readonly pieces: Pieces,
    private readonly costs: Costs,
  ) {}

  divide(piece: Piece, region: readonly PartId[]): Division {
    const { owner } = this.graph;
    for (let index = 0; index < region.length; index++) owner[region[index]] = CHOSEN;
    let affinity = this.sever(piece, region);
    const firstId = this.pieces.all.length;
    const stretches = this.findStretches(piece, firstId);
    while (affinity !== undefined) {
      const stretch = stretches[owner[affinity.part] - firstId];
      const { next } = affinity;
      affinity.next = stretch.affinities;
      stretch.affinities = affinity;
      affinity = next;
    }
    const division: Division = { inside: [], outside: [] };
    for (const stretch of stretches) {
      (stretch.isInside ? division.inside : division.outside).push(this.pieceOf(piece.bundle, stretch));
    }
    return division;
  }

  /** Cuts the arcs that leave the region. Gives the affinities that take their place, followed by the piece's own. */
  private sever({ bundle, affinities }: Piece, region: readonly PartId[]): Affinity | undefined {
    const { graph } = this;
    const { firstArc, target, capacity, owner } = graph;
    for (let index = 0; index < region.length; index++) {
      const part = region[index];
      for (let arc = firstArc[part]; arc !== NONE; arc = graph.arcAfter(part, arc)) {
        if (owner[target[arc]] === CHOSEN || capacity[arc] === SEVERED) continue;
        const outer = this.borderAt(bundle, reverseOf(arc), affinities);
        affinities = this.borderAt(bundle, arc, outer);
        affinities.pairWith(outer);
      }
    }
    return affinities;
  }

  private borderAt(bundle: Bundle, arc: ArcId, next: Affinity | undefined): Affinity {
    const { graph } = this;
    const part = graph.target[reverseOf(arc)];
    const affinity = new Affinity(graph.from[part], (graph.reloadCost(arc) / reloadPriceOf(bundle)) * Price.move, NONE);
    affinity.part = part;
    affinity.border = arc;
    affinity.next = next;
    graph.capacity[arc] = SEVERED;
    return affinity;
  }

  /** Gives each part its new owner, and rearranges the piece's members into a run for each. */
  private findStretches({ firstMember, endMember }: Piece, firstId: number): Stretch[] {
    const { owner, members, scratch } = this.graph;
    const stretches: Stretch[] = [];
    for (let member = firstMember, start = firstMember; start < endMember; member++) {
      const part = members[member];
      if (owner[part] >= firstId) continue;
      stretches.push({ isInside: owner[part] === CHOSEN, firstMember: start, endMember: start, affinities: undefined });
      start += this.flood(part, firstId + stretches.length - 1);
    }
    for (let member = firstMember; member < endMember; member++) scratch[member] = members[member];
    for (let member = firstMember; member < endMember; member++) {
      members[stretches[owner[scratch[member]] - firstId].endMember++] = scratch[member];
    }
    return stretches;
  }

  /** Gives the piece of this id all that is still linked to the part, and says how many those are. */
  private flood(first: PartId, id: number): number {
    const { graph } = this;
    const { firstArc, target, capacity, owner, scratch } = graph;
    let count = 1;
    scratch[0] = first;
    owner[first] = id;
    for (let index = 0; index < count; index++) {
      const part = scratch[index];
      for (let arc = firstArc[part]; arc !== NONE; arc = graph.arcAfter(part, arc)) {
        const next = target[arc];
        if (owner[next] === id || capacity[arc] === SEVERED) continue;
        owner[next] = id;
        scratch[count++] = next;
      }
    }
    return count;
  }

  private pieceOf(bundle: Bundle, { isInside, firstMember, endMember, affinities }: Stretch): Piece {
    const { graph, pieces } = this;
    const { members, from, to } = graph;
    let allowed = graph.allowed[members[firstMember]];
    let gain = 0;
    let start = from[members[firstMember]];
    let end = start;
    for (let member = firstMember; member < endMember; member++) {
      const part = members[member];
      allowed = Registers.intersect(allowed, graph.allowed[part]);
      gain += graph.gain[part];
      if (from[part] !== end) {
        pieces.addRange(start, end);
        start = from[part];
      }
      end = to[part];
    }
    pieces.addRange(start, end);
    // A border was put where a store costs little, and a move into another register may cost more there.
    for (let affinity = affinities; affinity !== undefined && !isInside; affinity = affinity.next) {
      if (affinity.border !== NONE) gain += Math.min(graph.cost[reverseOf(affinity.border)] - affinity.weight, 0);
    }
    const piece = pieces.add(bundle, allowed, gain + this.costs.likelySaving(affinities, allowed), affinities);
    piece.firstMember = firstMember;
    piece.endMember = endMember;
    return piece;
  }
}

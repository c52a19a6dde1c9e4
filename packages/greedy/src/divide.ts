import { NONE, Registers, type RegisterSet } from '@placement/contracts';
import { likelySaving } from './costs.js';
import { type PartGraph, reverseOf, SEVERED } from './part-graph.js';
import { Affinity, type ArcId, type Bundle, type PartId, type Piece, type Pieces } from './piece.js';

export interface Division {
  readonly inside: Piece[];
  readonly outside: Piece[];
}

/** Parts that are connected, and are to be one piece. */
interface Stretch {
  readonly isInside: boolean;
  readonly parts: PartId[];
  readonly affinities: Affinity[];
}

/** Stands for the owner of a part of the region, until its piece is known. */
const CHOSEN = -2;

/** Replaces a piece by those of a region of it, one for each connected stretch, and those of the rest. */
export function divide(graph: PartGraph, pieces: Pieces, piece: Piece, region: readonly PartId[]): Division {
  const { owner } = graph;
  const { parts = [] } = piece;
  for (let index = 0; index < region.length; index++) owner[region[index]] = CHOSEN;
  const affinities = piece.affinities.concat(sever(graph, region));
  const firstId = pieces.all.length;
  const stretches: Stretch[] = [];
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index];
    if (owner[part] < firstId) {
      stretches.push({ isInside: owner[part] === CHOSEN, parts: [], affinities: [] });
      flood(graph, part, firstId + stretches.length - 1);
    }
    stretches[owner[part] - firstId].parts.push(part);
  }
  for (let index = 0; index < affinities.length; index++) {
    stretches[owner[affinities[index].part] - firstId].affinities.push(affinities[index]);
  }
  const division: Division = { inside: [], outside: [] };
  for (let index = 0; index < stretches.length; index++) {
    const stretch = stretches[index];
    (stretch.isInside ? division.inside : division.outside).push(pieceOf(graph, pieces, piece.bundle, stretch));
  }
  return division;
}

/** Cuts the arcs that leave the region, and gives the affinities that take their place. */
function sever(graph: PartGraph, region: readonly PartId[]): Affinity[] {
  const { firstArc, nextArc, target, capacity, owner } = graph;
  const borders: Affinity[] = [];
  for (let index = 0; index < region.length; index++) {
    for (let arc = firstArc[region[index]]; arc !== NONE; arc = nextArc[arc]) {
      if (capacity[arc] === SEVERED || owner[target[arc]] === CHOSEN) continue;
      const inner = borderAt(graph, arc);
      const outer = borderAt(graph, reverseOf(arc));
      inner.pairWith(outer);
      borders.push(inner, outer);
    }
  }
  return borders;
}

function borderAt(graph: PartGraph, arc: ArcId): Affinity {
  const part = graph.target[reverseOf(arc)];
  const affinity = new Affinity(graph.from[part], graph.moveCost(arc), NONE);
  affinity.part = part;
  affinity.border = arc;
  graph.capacity[arc] = SEVERED;
  return affinity;
}

/** Gives the piece of this id all that is still linked to the part. */
function flood({ firstArc, nextArc, target, capacity, owner }: PartGraph, first: PartId, id: number): void {
  const pending = [first];
  owner[first] = id;
  for (let part = pending.pop(); part !== undefined; part = pending.pop()) {
    for (let arc = firstArc[part]; arc !== NONE; arc = nextArc[arc]) {
      if (capacity[arc] === SEVERED || owner[target[arc]] === id) continue;
      owner[target[arc]] = id;
      pending.push(target[arc]);
    }
  }
}

function pieceOf(graph: PartGraph, pieces: Pieces, bundle: Bundle, { parts, affinities }: Stretch): Piece {
  let allowed: RegisterSet = graph.allowed[parts[0]];
  let gain = 0;
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index];
    pieces.addRange(graph.from[part], graph.to[part]);
    allowed = Registers.intersect(allowed, graph.allowed[part]);
    gain += graph.gain[part];
  }
  const piece = pieces.add(bundle, allowed, gain + likelySaving(affinities, allowed), affinities);
  piece.parts = parts;
  return piece;
}

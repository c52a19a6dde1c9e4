/** Cuts each live range at its value's splits, and packs the pieces of each home into as few lanes as it can. */
import { earlyPoint, instructionAt, isRegister, type Machine, type Place, STACK } from '@placement/contracts';
import { type Point, type RegisterId, type ValueId, ValueTrait } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import type { Attempt } from './attempt.js';
import type { Listing } from './listing.js';
import type { Home, Pane } from './picture.js';

const MOST_FREE_LANES = 32;

interface Piece {
  readonly value: ValueId;
  readonly from: Point;
  readonly to: Point;
  /** There is none if the allocator gave no answer. */
  readonly place: Place | undefined;
  /** The piece that ends where a split starts this one. */
  readonly before?: Piece;
  lane: number;
}

export function packLanes(attempt: Attempt, listing: Listing): Pick<Pane, 'lanes' | 'bars'> {
  const { machine, problem } = attempt.input;
  const pieces = between(0, problem.valueCount).flatMap((value) => piecesOf(attempt, value));
  const classes = machine.classes.filter(({ id }) => pieces.some(({ value }) => problem.classOf(value) === id));
  const others = [...new Set(pieces.map(({ place }) => place))].sort((a, b) => (b ?? 0) - (a ?? 0));
  const lanes: Home[] = [];
  // Free integer registers say something; a dozen free vector registers only take room.
  const evenIfFree = classes.length > 0 && classes[0].order.length <= MOST_FREE_LANES ? classes[0].order : [];
  const wanted = new Set([...others, ...evenIfFree]);
  const shown = [...new Set(classes.map(({ bank }) => bank))].flatMap((bank) =>
    registersOfBank(machine, bank).filter((id) => wanted.has(id)),
  );
  for (const place of new Set([...shown, ...others])) {
    const count = pack(
      pieces.filter((piece) => piece.place === place),
      lanes.length,
    );
    lanes.push(...between(0, Math.max(count, 1)).map(() => homeOf(machine, place)));
  }
  const bars = pieces.map(({ value, lane, from, to, before }) => {
    return {
      value,
      lane,
      from,
      to,
      top: listing.heightOf(from),
      bottom: listing.heightOf(to),
      splitFrom: before?.lane,
    };
  });
  return { lanes, bars };
}

/** In allocation order, or where they overlap, so that each stands just before those that lie in it. */
function registersOfBank({ classes, registers }: Machine, bank: number): RegisterId[] {
  const all = classes.filter((each) => each.bank === bank).flatMap(({ order }) => order);
  if (!classes[bank].hasOverlap) return all;
  return all.sort(
    (a, b) => registers[a].units[0] - registers[b].units[0] || registers[b].classId - registers[a].classId,
  );
}

function piecesOf({ input: { problem, liveness }, placement }: Attempt, value: ValueId): Piece[] {
  const pieces: Piece[] = [];
  const { occurrences } = problem;
  const isPinned = problem.valueIs(value, ValueTrait.Pinned) && occurrences.count(value) > 0;
  const pin = isPinned ? problem.detailOf(occurrences.operandOf(value, 0)) : undefined;
  for (const range of between(liveness.firstRange(value), liveness.endRange(value))) {
    const [start, end] = [liveness.from(range), liveness.to(range)];
    const segments = placement === undefined ? [] : between(placement.firstSegment(value), placement.endSegment(value));
    const cuts = segments.map((segment) => earlyPoint(placement?.from(segment) ?? 0));
    const placeAt = (point: Point): Place | undefined => pin ?? placement?.placeAt(value, instructionAt(point));
    const bounds = [start, ...cuts.filter((cut) => cut > start && cut < end && placeAt(cut) !== placeAt(cut - 1)), end];
    bounds.slice(0, -1).forEach((from, index) => {
      const before = index > 0 ? pieces.at(-1) : undefined;
      pieces.push({ value, from, to: bounds[index + 1], place: placeAt(from), before, lane: 0 });
    });
  }
  return pieces;
}

/** A value keeps its lane across a hole if it can, so that the eye can follow it. Gives the number of lanes. */
function pack(pieces: Piece[], firstLane: number): number {
  const ends: Point[] = [];
  const laneOfValue = new Map<ValueId, number>();
  for (const piece of pieces.sort((a, b) => a.from - b.from || b.to - a.to)) {
    const candidates = [laneOfValue.get(piece.value) ?? 0, ...ends.keys()];
    const preferred = piece.place !== undefined && isRegister(piece.place) ? candidates.slice(1) : candidates;
    const lane = preferred.find((each) => ends[each] <= piece.from) ?? ends.length;
    ends[lane] = piece.to;
    laneOfValue.set(piece.value, lane);
    piece.lane = firstLane + lane;
  }
  return ends.length;
}

function homeOf(machine: Machine, place: Place | undefined): Home {
  if (place === undefined) return { kind: 'unplaced', name: 'unplaced' };
  if (isRegister(place)) return { kind: 'register', name: machine.registers[place].name, register: place };
  return place === STACK ? { kind: 'stack', name: 'stack' } : { kind: 'remat', name: 'remat' };
}

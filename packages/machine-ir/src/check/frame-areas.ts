/** All that lies in the frame must be within it, aligned, and apart. Offsets count from the canonical frame address. */
import { newReals, NONE } from '@placement/contracts';
import { type FrameCode, redZoneOf, returnAddressSize } from './frame-code.js';
import { findClash, startedObjects } from './lifetimes.js';
import { type CheckSubject, FinishedCodeError } from './subject.js';

/** No frame is this deep, and a number that the interpreter has scrambled is next to never this near. */
const DEEPEST = 2 ** 32;

/** `isStill` says that the body neither calls nor moves the stack pointer, so that it may use the red zone. */
export function checkFrameAreas(
  subject: CheckSubject,
  { prologue }: FrameCode,
  makesCalls: boolean,
  isStill: boolean,
): void {
  const { selected, allocation, finished, instructionSet } = subject;
  const { sizes, aligns, incomingOffsets, tiers, outgoingSize, outgoingAlign, baseAlign } = selected.frame;
  const { depth, objectOffsets, slotOffsets } = finished.frame;
  const { saves } = prologue;
  const fault = (reason: string): FinishedCodeError => new FinishedCodeError(subject, undefined, reason);

  const pointer = prologue.offsetIn(instructionSet.stackPointer);
  const ceiling = -returnAddressSize(subject);
  if (pointer > ceiling || pointer < -DEEPEST)
    throw fault('the prologue does not lower the stack pointer by a constant');
  if (makesCalls && (pointer % outgoingAlign !== 0 || outgoingAlign > Math.max(prologue.roundedTo, baseAlign))) {
    throw fault(`at its calls the stack pointer is not aligned to ${outgoingAlign} bytes`);
  }
  // On another run, rounding may take nothing away.
  const bottom = pointer + prologue.roundedBy;
  const floor = isStill ? bottom - redZoneOf(subject) : bottom;

  // Areas are numbered: the objects, the slots, the saved registers, and last the outgoing arguments.
  const firstSave = sizes.length + allocation.slotCount;
  const count = firstSave + saves.length + 1;
  const [starts, ends] = [newReals(count), newReals(count)];
  const nameOf = (area: number): string => {
    if (area < firstSave) return area < sizes.length ? `object ${area}` : `slot ${area - sizes.length}`;
    return area + 1 < count ? 'a saved register' : 'the area of outgoing arguments';
  };
  const place = (area: number, start: number, size: number, align: number): void => {
    if (size === 0) return;
    if (!(start >= floor && start + size <= ceiling)) throw fault(`${nameOf(area)} lies outside the frame`);
    if (start % align !== 0 || align > baseAlign) throw fault(`${nameOf(area)} is not aligned to ${align} bytes`);
    starts[area] = start;
    ends[area] = start + size;
  };

  for (let object = 0; object < sizes.length; object++) {
    const start = objectOffsets[object] - depth;
    if (incomingOffsets[object] === NONE) place(object, start, sizes[object], aligns[object]);
    else if (start !== incomingOffsets[object]) throw fault(`${nameOf(object)} is not where the caller put it`);
  }
  for (let slot = 0; slot < allocation.slotCount; slot++) {
    const object = allocation.frameObjectOf(slot);
    const size = allocation.sizeOfSlot(slot);
    if (object === NONE) place(sizes.length + slot, slotOffsets[slot] - depth, size, Math.min(size, baseAlign));
    else if (slotOffsets[slot] !== objectOffsets[object]) throw fault(`slot ${slot} is not at its object`);
  }
  for (let index = 0; index < saves.length; index++)
    place(firstSave + index, saves[index].offset, saves[index].size, 1);
  place(count - 1, bottom, outgoingSize, 1);

  const misplaced = tiers.some(isAboveZero) ? findMisplaced(tiers, firstSave, starts, ends) : undefined;
  if (misplaced !== undefined) throw fault(`${nameOf(misplaced[0])} should lie above ${nameOf(misplaced[1])}`);
  if (areApart(starts, ends)) return;
  const started = startedObjects(selected);
  const overlap = findOverlap(started, starts, ends) ?? findClash(selected, started, starts, ends);
  if (overlap !== undefined) throw fault(`${nameOf(Math.min(...overlap))} and ${nameOf(Math.max(...overlap))} overlap`);
}

type Pair = [number, number];

function isAboveZero(tier: number): boolean {
  return tier > 0;
}

function upwards(count: number, starts: Float64Array, ends: Float64Array): number[] {
  const areas = Array.from({ length: count }, (_, area) => area).filter((area) => starts[area] < ends[area]);
  return areas.sort((one, other) => starts[one] - starts[other]);
}

/** Among the objects and the slots: one that does not lie wholly above another of a lower tier, and that other. */
function findMisplaced(tiers: number[], count: number, starts: Float64Array, ends: Float64Array): Pair | undefined {
  let highest = NONE;
  for (const area of upwards(count, starts, ends)) {
    const rise = highest === NONE ? 0 : (tiers.at(area) ?? 0) - (tiers.at(highest) ?? 0);
    if (rise < 0) return [highest, area];
    if (rise > 0 && starts[area] < ends[highest]) return [area, highest];
    if (highest === NONE || ends[area] > ends[highest]) highest = area;
  }
  return undefined;
}

/** Two areas that share a byte, though one of them is in use throughout. */
function findOverlap(started: ReadonlySet<number>, starts: Float64Array, ends: Float64Array): Pair | undefined {
  let [highest, highestLasting] = [NONE, NONE];
  for (const area of upwards(starts.length, starts, ends)) {
    const rival = started.has(area) ? highestLasting : highest;
    if (rival !== NONE && starts[area] < ends[rival]) return [rival, area];
    if (highest === NONE || ends[area] > ends[highest]) highest = area;
    if (!started.has(area)) highestLasting = area;
  }
  return undefined;
}

/** Areas are apart just if, with starts and ends sorted separately, each end comes no later than the next start. */
function areApart(areaStarts: Float64Array, areaEnds: Float64Array): boolean {
  if (areaStarts.length < 2) return true;
  const [starts, ends] = [newReals(areaStarts.length), newReals(areaEnds.length)];
  starts.set(areaStarts);
  ends.set(areaEnds);
  starts.sort();
  ends.sort();
  for (let index = 1; index < starts.length; index++) if (starts[index] < ends[index - 1]) return false;
  return true;
}

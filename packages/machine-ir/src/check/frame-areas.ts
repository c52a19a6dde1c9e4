/** All that lies in the frame must be within it, aligned, and apart. Offsets count from the canonical frame address. */
import { newReals, NONE } from '@placement/contracts';
import { type FrameCode, redZoneOf, returnAddressSize } from './frame-code.js';
import { type CheckSubject, FinishedCodeError } from './subject.js';

/** What each supported ABI promises of the canonical frame address. */
const STACK_ALIGN = 16;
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
  const { sizes, aligns, incomingOffsets, outgoingSize, outgoingAlign } = selected.frame;
  const { depth, objectOffsets, slotOffsets } = finished.frame;
  const { saves } = prologue;
  const fault = (reason: string): FinishedCodeError => new FinishedCodeError(subject, undefined, reason);

  const pointer = prologue.offsetIn(instructionSet.stackPointer);
  const ceiling = -returnAddressSize(subject);
  if (pointer > ceiling || pointer < -DEEPEST)
    throw fault('the prologue does not lower the stack pointer by a constant');
  if (makesCalls && (pointer % outgoingAlign !== 0 || outgoingAlign > Math.max(prologue.roundedTo, STACK_ALIGN))) {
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
    if (start % align !== 0) throw fault(`${nameOf(area)} is not aligned to ${align} bytes`);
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
    if (object === NONE) place(sizes.length + slot, slotOffsets[slot] - depth, size, Math.min(size, STACK_ALIGN));
    else if (slotOffsets[slot] !== objectOffsets[object]) throw fault(`slot ${slot} is not at its object`);
  }
  for (let index = 0; index < saves.length; index++)
    place(firstSave + index, saves[index].offset, saves[index].size, 1);
  place(count - 1, bottom, outgoingSize, 1);

  const shared = findSharedByte(starts, ends);
  if (shared === undefined) return;
  const [one, other] = [...starts.keys()].filter((area) => starts[area] <= shared && shared < ends[area]);
  throw fault(`${nameOf(one)} and ${nameOf(other)} overlap`);
}

/** Areas are apart just if, with starts and ends sorted separately, each end comes no later than the next start. */
function findSharedByte(areaStarts: Float64Array, areaEnds: Float64Array): number | undefined {
  if (areaStarts.length < 2) return undefined;
  const [starts, ends] = [newReals(areaStarts.length), newReals(areaEnds.length)];
  starts.set(areaStarts);
  ends.set(areaEnds);
  starts.sort();
  ends.sort();
  for (let index = 1; index < starts.length; index++) if (starts[index] < ends[index - 1]) return starts[index];
  return undefined;
}

/** A jump's form is its instruction, with a distance of zero. Each has one size: a pass has picked those that reach. */
import { type Jumps, writeWord } from '@placement/machine-ir';

/** How many bits the distance has: in `b`, in `tbz` and `tbnz`, or in the others. */
function widthOf(form: number): number {
  if (form >>> 26 === 0b000101) return 26;
  return ((form >> 25) & 0b111111) === 0b011011 ? 14 : 19;
}

function isShort(form: number, distance: number): boolean {
  const reach = 2 << widthOf(form);
  return distance >= -reach && distance < reach && distance % 4 === 0;
}

export const JUMPS: Jumps = {
  sizeOf: () => 4,
  isShort,
  write(bytes, at, form, distance) {
    if (!isShort(form, distance)) throw new RangeError(`a jump can't span ${distance} bytes`);
    const width = widthOf(form);
    writeWord(bytes, at, form | (((distance >> 2) & ((1 << width) - 1)) << (width === 26 ? 0 : 5)));
  },
};

import { type Arrangement, bitsOf, isFloat, laneTypeOf, type LaneType } from '@placement/ir';

export const REGISTER_BITS = 128;

const ARRANGEMENTS: Readonly<Partial<Record<LaneType, Arrangement>>> = {
  i8: 'v16i8',
  i16: 'v8i16',
  i32: 'v4i32',
  i64: 'v2i64',
  ptr: 'v2i64',
  f32: 'v4f32',
  f64: 'v2f64',
};

/** Undefined if no register has such lanes. */
export function arrangementOf(lane: LaneType): Arrangement | undefined {
  return ARRANGEMENTS[lane];
}

export function laneBitsOf(type: Arrangement): number {
  return bitsOf(laneTypeOf(type));
}

export function integersOf(laneBits: number): Arrangement {
  return laneBits === 8 ? 'v16i8' : laneBits === 16 ? 'v8i16' : laneBits === 32 ? 'v4i32' : 'v2i64';
}

/** The integers of the same width. */
export function maskOf(type: Arrangement): Arrangement {
  return integersOf(laneBitsOf(type));
}

export function doubled(type: Arrangement): Arrangement {
  return isFloat(laneTypeOf(type)) ? 'v2f64' : integersOf(2 * laneBitsOf(type));
}

export function halved(type: Arrangement): Arrangement {
  return isFloat(laneTypeOf(type)) ? 'v4f32' : integersOf(laneBitsOf(type) / 2);
}

export function tabulate<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

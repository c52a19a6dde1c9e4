/** The ways in which a NEON instruction divides a register. */
import { family, type View } from '@placement/machine-ir';
import { B, D, H, S, V } from '../operands.js';

export interface Lanes {
  readonly bits: number;
  /** The manual's `size`: 0 for bytes, up to 3. */
  readonly size: number;
  /** The manual's `Q`: 1 for the whole register, and 0 for its low half. */
  readonly q: number;
  /** As `v0.4s`, as `v0.s`, and as `s0`. */
  readonly view: View;
  readonly element: View;
  readonly scalar: View;
}

function describe(bits: number, q: number): Lanes {
  const size = Math.log2(bits / 8);
  const ending = (suffix: string, bytes: number): View => ({
    names: V.names.map((name) => name + suffix),
    size: bytes,
  });
  const view = ending(`.${(64 << q) / bits}${'bhsd'[size]}`, 8 << q);
  return { bits, size, q, view, element: ending(`.${'bhsd'[size]}`, 16), scalar: [B, H, S, D][size] };
}

/** By the bits in a lane. */
export const whole = family((bits: number) => describe(bits, 1));
export const lowHalf = family((bits: number) => describe(bits, 0));

/** To an instruction that widens or narrows, the whole register means its high half. */
export function half(bits: number, isHigh: boolean): Lanes {
  return isHigh ? whole(bits) : lowHalf(bits);
}

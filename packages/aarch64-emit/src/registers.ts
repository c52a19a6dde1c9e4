/** The ids of the registers, which are the same in each Machine. A general register's id is its number. */
import type { RegisterId } from '@placement/contracts';

export const V0: RegisterId = 31;
/** An instruction's register 31 is one or the other. No Machine allocates either. */
export const STACK_POINTER: RegisterId = V0 + 32;
export const ZERO: RegisterId = V0 + 33;
/** For far offsets and the insides of a sequence. It holds nothing from one instruction of the Problem to the next. */
export const SCRATCH: RegisterId = 16;
export const FRAME_POINTER: RegisterId = 29;
export const LINK: RegisterId = 30;
/** No epilogue touches it, no argument travels in it, and a jump through it may land on `bti c`. */
export const TAIL_CALLEE: RegisterId = 17;

export function xs(first: number, last: number): RegisterId[] {
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}

export function vs(first: number, last: number): RegisterId[] {
  return xs(V0 + first, V0 + last);
}

export function nameOf(id: RegisterId): string {
  if (id >= STACK_POINTER) return id === ZERO ? 'xzr' : 'sp';
  return id < V0 ? `x${id}` : `v${id - V0}`;
}

export function dwarfNumberOf(id: RegisterId): number {
  if (id === STACK_POINTER) return 31;
  return id < V0 ? id : 64 + id - V0;
}

const OTHER_NAMES: Readonly<Record<string, RegisterId>> = {
  ...{ ip0: 16, ip1: 17, fp: FRAME_POINTER, lr: LINK },
  ...{ sp: STACK_POINTER, wsp: STACK_POINTER, xzr: ZERO, wzr: ZERO },
};

/** By any name that GCC or clang takes for it or for a part of it, in either case. */
export function registerNamed(given: string): RegisterId | undefined {
  const name = given.toLowerCase();
  if (Object.hasOwn(OTHER_NAMES, name)) return OTHER_NAMES[name];
  const number = Number(name.slice(1));
  if (/^[xwr](0|[1-9]\d?)$/.test(name)) return number <= LINK ? number : undefined;
  return /^[vqdshbz](0|[1-9]\d?)$/.test(name) && number < 32 ? V0 + number : undefined;
}

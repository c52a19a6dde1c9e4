/** A shuffle as a wish for each of 16 bytes, and a plan as a tree of the instructions that grant it. */
import type { Binary, Permutation, Shift } from '../../opcodes/sse.js';

/** For each byte of the result: a byte of the first input, one of the second counted on from 16, `ANY` or `ZERO`. */
export type Wish = readonly number[];
export const ANY = -1;
export const ZERO = -2;

export type Plan =
  | { readonly kind: 'input'; readonly index: number; readonly inputs: readonly Plan[] }
  /** Ones in the bytes that are kept. */
  | { readonly kind: 'mask'; readonly keeps: readonly boolean[]; readonly inputs: readonly Plan[] }
  | { readonly kind: 'binary'; readonly mnemonic: Binary; readonly inputs: readonly Plan[] }
  | { readonly kind: 'shift'; readonly mnemonic: Shift; readonly count: number; readonly inputs: readonly Plan[] }
  | {
      readonly kind: 'permute';
      readonly mnemonic: Permutation;
      readonly control: number;
      readonly inputs: readonly Plan[];
    }
  | { readonly kind: 'pick'; readonly control: number; readonly inputs: readonly Plan[] };

export const FIRST: Plan = { kind: 'input', index: 0, inputs: [] };
export const SECOND: Plan = { kind: 'input', index: 1, inputs: [] };
export const ZEROS: Plan = { kind: 'mask', keeps: [], inputs: [] };

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  const items: Item[] = [];
  for (let index = 0; index < count; index++) items.push(make(index));
  return items;
}

export const binary = (mnemonic: Binary, left: Plan, right: Plan): Plan => ({
  kind: 'binary',
  mnemonic,
  inputs: [left, right],
});

/** Of four lanes. One that doesn't matter stays where it is. */
const controlOf = (lanes: readonly number[]): number =>
  lanes.reduce((control, lane, index) => control | (((lane < 0 ? index : lane) & 3) << (2 * index)), 0);
const UNCHANGED = 0b11_10_01_00;

export function permuted(mnemonic: Permutation, input: Plan, lanes: readonly number[]): Plan {
  const control = controlOf(lanes);
  return control === UNCHANGED ? input : { kind: 'permute', mnemonic, control, inputs: [input] };
}

export function picked(low: Plan, high: Plan, lanes: readonly number[]): Plan {
  return { kind: 'pick', control: controlOf(lanes), inputs: [low, high] };
}

/** Moves the bytes within each lane of `size`: upwards for a positive distance. */
export function shifted(input: Plan, size: number, distance: number): Plan {
  if (distance === 0) return input;
  const lane = size === 2 ? 'w' : size === 4 ? 'd' : size === 8 ? 'q' : 'dq';
  const count = Math.abs(distance) * (size === 16 ? 1 : 8);
  return { kind: 'shift', mnemonic: `ps${distance > 0 ? 'l' : 'r'}l${lane}`, count, inputs: [input] };
}

/** Clears the bytes that should be zero. */
export function masked(input: Plan, wish: Wish): Plan {
  if (!wish.includes(ZERO)) return input;
  return binary('pand', input, { kind: 'mask', keeps: wish.map((byte) => byte !== ZERO), inputs: [] });
}

/** The plan, with another in place of its one input. */
export function over(plan: Plan, input: Plan, made = new Map<Plan, Plan>()): Plan {
  if (input === FIRST) return plan;
  if (plan.inputs.length === 0) return plan === FIRST ? input : plan;
  const result = made.get(plan) ?? { ...plan, inputs: plan.inputs.map((inner) => over(inner, input, made)) };
  made.set(plan, result);
  return result;
}

/** In instructions. A constant needs a load. An input that is overwritten may need a copy, and does if it is read again. */
export function costOf(plan: Plan): number {
  const [made, overwritten]: Plan[][] = [[], []];
  let cost = 0;
  const visit = (step: Plan): void => {
    if (step.kind === 'mask') cost += 0.1;
    if (step.inputs.length === 0 || made.includes(step)) return;
    step.inputs.forEach(visit);
    made.push(step);
    cost += step.inputs.some((input) => overwritten.includes(input)) ? 1.7 : 1;
    if (step.kind === 'permute') return;
    overwritten.push(step.inputs[0]);
    if (step.inputs[0].inputs.length === 0) cost += 0.3;
  };
  visit(plan);
  return cost;
}

export function cheapestOf(plans: readonly Plan[]): Plan {
  const costs = plans.map((plan) => costOf(plan));
  return plans[costs.indexOf(Math.min(...costs))];
}

/** The wish in lanes of `size` bytes, if it keeps those whole. */
export function inLanes(wish: Wish, size: number): number[] | undefined {
  const lanes = times(16 / size, () => ANY);
  for (let at = 0; at < 16; at++) {
    if (wish[at] === ANY) continue;
    const lane = wish[at] === ZERO ? ZERO : (wish[at] - (at % size)) / size;
    const index = Math.floor(at / size);
    if (!Number.isInteger(lane) || (lanes[index] !== ANY && lanes[index] !== lane)) return undefined;
    lanes[index] = lane;
  }
  return lanes;
}

export function inBytes(lanes: readonly number[], size: number): number[] {
  return times(16, (at) => {
    const lane = lanes[Math.floor(at / size)];
    return lane < 0 ? lane : lane * size + (at % size);
  });
}

/** An instruction that always takes the same bytes of its two inputs. */
export interface Merge {
  readonly mnemonic: Binary;
  readonly bytes: Wish;
}

let merges: readonly Merge[] | undefined;

export function allMerges(): readonly Merge[] {
  return (merges ??= [
    ...(['qdq', 'dq', 'wd', 'bw'] as const).flatMap((lane, halvings) =>
      (['l', 'h'] as const).map((half): Merge => {
        const count = 2 << halvings;
        const lanes = times(count, (index) => (index >> 1) + (index & 1) * count + (half === 'h' ? count / 2 : 0));
        return { mnemonic: `punpck${half}${lane}`, bytes: inBytes(lanes, 16 / count) };
      }),
    ),
    { mnemonic: 'movss', bytes: inBytes([4, 1, 2, 3], 4) },
    { mnemonic: 'movsd', bytes: inBytes([2, 1], 8) },
  ]);
}

/** What its two inputs must hold, for a merge to grant the wish. */
export function wishesBefore({ bytes }: Merge, wish: Wish): [Wish, Wish] {
  const both = times(32, () => ANY);
  bytes.forEach((byte, at) => (both[byte] = wish[at]));
  return [both.slice(0, 16), both.slice(16)];
}

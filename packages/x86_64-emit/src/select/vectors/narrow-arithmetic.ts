/** C widens its operands and narrows the result. SSE2 has instructions that do some such sums and products in place. */
import type { VectorOperation } from '@placement/ir';
import { LETTERS, type Vector, type VectorWriter } from './writer.js';

/** The low and the high half of a wide vector, or only the low one. */
type Halves = readonly Vector[];

/** The halves of each input, if the one operation defines each half. */
function matchAll(
  writer: VectorWriter,
  halves: Halves,
  operation: VectorOperation,
  bits: number,
): Halves[] | undefined {
  const matches = halves.flatMap((half) => {
    const inputs = writer.match(half, operation, bits);
    return inputs === undefined ? [] : [inputs];
  });
  return matches.length < halves.length ? undefined : matches[0].map((_, at) => matches.map((inputs) => inputs[at]));
}

/** The narrow vector that they are the extension of. */
function sourceOf(writer: VectorWriter, halves: Halves, kind: 'zext' | 'sext', bits: number): Vector | undefined {
  const constant = writer.lanesOf(halves[0], 2 * bits)?.[0];
  if (constant !== undefined) {
    const narrow = kind === 'zext' ? BigInt.asUintN(bits, constant) : BigInt.asIntN(bits, constant);
    return halves.every((half) => writer.isSplat(half, narrow, 2 * bits)) ? writer.splat(narrow, bits) : undefined;
  }
  const sources = halves.map((half, at) => {
    const step = writer.definitionOf(half);
    return step?.operation === `${kind}_${at === 0 ? 'low' : 'high'}` && step.bits === bits
      ? step.inputs[0]
      : undefined;
  });
  return sources.every((source) => source?.operand === sources[0]?.operand) ? sources[0] : undefined;
}

function sourcesOf(
  writer: VectorWriter,
  inputs: readonly Halves[] | undefined,
  kind: 'zext' | 'sext',
  bits: number,
): Vector[] | undefined {
  const sources = inputs?.flatMap((halves) => sourceOf(writer, halves, kind, bits) ?? []);
  return sources?.length === inputs?.length ? sources : undefined;
}

/** What was shifted down by this count, with its sign or without. */
function beforeShift(writer: VectorWriter, halves: Halves, count: number, bits: number): Halves | undefined {
  const [input, counts] =
    matchAll(writer, halves, 'lshr_all', bits) ?? matchAll(writer, halves, 'ashr_all', bits) ?? [];
  return counts?.every((given) => writer.bitsOf(given) === BigInt(count)) ? input : undefined;
}

/** The truncation of the halves to lanes of `bits`, if there is such a short way to it. */
export function computeNarrow(writer: VectorWriter, halves: Halves, bits: 8 | 16): Vector | undefined {
  return (
    average(writer, halves, bits) ??
    distance(writer, halves, bits) ??
    (bits === 16 ? highProduct(writer, halves) : undefined)
  );
}

function highProduct(writer: VectorWriter, halves: Halves): Vector | undefined {
  const product = beforeShift(writer, halves, 16, 32);
  const factors = product && matchAll(writer, product, 'mul', 32);
  const signed = sourcesOf(writer, factors, 'sext', 16);
  const [left, right] = signed ?? sourcesOf(writer, factors, 'zext', 16) ?? [];
  return left && writer.binary(signed === undefined ? 'pmulhuw' : 'pmulhw', left, right);
}

/** Rounded down, where `pavg` rounds up. */
function average(writer: VectorWriter, halves: Halves, bits: 8 | 16): Vector | undefined {
  const sum = beforeShift(writer, halves, 1, 2 * bits);
  const [left, right] = sourcesOf(writer, sum && matchAll(writer, sum, 'add', 2 * bits), 'zext', bits) ?? [];
  if (left === undefined) return undefined;
  const odd = writer.binary('pand', writer.binary('pxor', left, right), writer.splat(1, bits));
  return writer.binary(`psub${LETTERS[bits]}`, writer.binary(`pavg${LETTERS[bits]}`, left, right), odd);
}

/** The magnitude of a difference. One of the two that saturate is zero. */
function distance(writer: VectorWriter, halves: Halves, bits: 8 | 16): Vector | undefined {
  const difference = matchAll(writer, halves, 'abs', 2 * bits)?.[0];
  const [left, right] =
    sourcesOf(writer, difference && matchAll(writer, difference, 'sub', 2 * bits), 'zext', bits) ?? [];
  const subtract = `psubus${LETTERS[bits]}` as const;
  return left && writer.binary('por', writer.binary(subtract, left, right), writer.binary(subtract, right, left));
}

/** The products of the even words of two vectors, plus those of their odd words. */
export function sumOfPairs(writer: VectorWriter, terms: readonly Vector[]): Vector | undefined {
  const shiftedBy16 = (vector: Vector, operation: VectorOperation): Vector | undefined => {
    const step = writer.definitionOf(vector);
    return step?.operation === operation && step.bits === 32 && writer.bitsOf(step.inputs[1]) === 16n
      ? step.inputs[0]
      : undefined;
  };
  const [one, other] = terms.map((term) =>
    writer.match(term, 'mul', 32)?.flatMap((factor) => shiftedBy16(factor, 'ashr_all') ?? []),
  );
  if (one?.length !== 2 || other?.length !== 2) return undefined;
  const holdsEvenWords = (raised: readonly Vector[], whole: readonly Vector[]): boolean => {
    const [left, right] = raised.map((vector) => shiftedBy16(vector, 'shl_all')?.operand);
    return [0, 1].some((side) => left === whole[side].operand && right === whole[1 - side].operand);
  };
  const factors = holdsEvenWords(one, other) ? other : holdsEvenWords(other, one) ? one : undefined;
  return factors && writer.binary('pmaddwd', factors[0], factors[1]);
}

/** Logic, compares, and what chooses by their masks. */
import type { IntegerPredicate, Predicate } from '@placement/ir';
import { MASK_TESTS } from '../../opcodes/sse.js';
import { isNonNegative, liesWithin } from './ranges.js';
import {
  type LaneBits,
  LETTERS,
  type SelectVector,
  type Vector,
  type VectorSelectors,
  type VectorStep,
} from './writer.js';
import { isPredicate, type VectorWriter } from './writer.js';

/** SSE2 has few compares of integers. Whoever reads the opposite of one can often do without inverting it. */
interface Mask {
  readonly vector: Vector;
  readonly isInverted: boolean;
}

const HIGH_HALVES = 0b11_11_01_01;
const LOW_HALVES = 0b10_10_00_00;
const HALVES_EXCHANGED = 0b10_11_00_01;

export const MASKS: VectorSelectors = {
  and: (writer, { inputs }) => and(writer, maskOf(writer, inputs[0]), maskOf(writer, inputs[1])),
  and_not: (writer, { inputs }) => and(writer, maskOf(writer, inputs[0]), opposite(maskOf(writer, inputs[1]))),
  or: (writer, { inputs }) => writer.binary('por', inputs[0], inputs[1]),
  xor: (writer, { inputs }) => writer.binary('pxor', inputs[0], inputs[1]),
  not: (writer, { inputs }) => settled(writer, opposite(maskOf(writer, inputs[0]))),
  select: selectByMask,
  smin: extremum('min', true),
  smax: extremum('max', true),
  umin: extremum('min', false),
  umax: extremum('max', false),
};

export const selectCompare: SelectVector = (writer, step) => settled(writer, compare(writer, step));

const plain = (vector: Vector): Mask => ({ vector, isInverted: false });
const opposite = ({ vector, isInverted }: Mask): Mask => ({ vector, isInverted: !isInverted });

function settled(writer: VectorWriter, { vector, isInverted }: Mask): Vector {
  return isInverted ? writer.binary('pxor', vector, writer.splat(-1, 64)) : vector;
}

function maskOf(writer: VectorWriter, vector: Vector): Mask {
  const step = writer.soleDefinitionOf(vector);
  if (step?.operation === 'not') return { vector: step.inputs[0], isInverted: true };
  if (step?.operation === 'xor' && writer.isSplat(step.inputs[1], -1, 64))
    return { vector: step.inputs[0], isInverted: true };
  return step !== undefined && isPredicate(step.operation) && !step.isOfFloats ? compare(writer, step) : plain(vector);
}

function and(writer: VectorWriter, left: Mask, right: Mask): Vector {
  if (left.isInverted) return writer.binary('pandn', left.vector, settled(writer, right));
  if (right.isInverted) return writer.binary('pandn', right.vector, left.vector);
  return writer.binary('pand', left.vector, right.vector);
}

function compare(writer: VectorWriter, { operation, bits, isOfFloats, inputs: [left, right] }: VectorStep): Mask {
  if (!isOfFloats) return compareIntegers(writer, operation as IntegerPredicate, left, right, bits);
  const suffix = bits === 32 ? 'ps' : 'pd';
  const one = MASK_TESTS[operation as Predicate];
  if (one !== undefined)
    return plain(writer.binary(`cmp${one.test}${suffix}`, one.swaps ? right : left, one.swaps ? left : right));
  const [join, test, order] =
    operation === 'fone' ? (['pand', 'neq', 'ord'] as const) : (['por', 'eq', 'unord'] as const);
  return plain(
    writer.binary(
      join,
      writer.binary(`cmp${test}${suffix}`, left, right),
      writer.binary(`cmp${order}${suffix}`, left, right),
    ),
  );
}

function compareIntegers(
  writer: VectorWriter,
  predicate: IntegerPredicate,
  left: Vector,
  right: Vector,
  bits: LaneBits,
): Mask {
  if (predicate === 'eq' || predicate === 'ne')
    return { vector: equal(writer, left, right, bits), isInverted: predicate === 'ne' };
  const relation = predicate.slice(1);
  const [first, second] = relation === 'gt' || relation === 'le' ? [left, right] : [right, left];
  const mask = greater(writer, first, second, bits, predicate.startsWith('s'));
  return relation.endsWith('e') ? opposite(mask) : mask;
}

function equal(writer: VectorWriter, left: Vector, right: Vector, bits: LaneBits): Vector {
  if (bits !== 64) return writer.binary(`pcmpeq${LETTERS[bits]}`, left, right);
  const halves = writer.binary('pcmpeqd', left, right);
  return writer.binary('pand', writer.permute('pshufd', halves, HALVES_EXCHANGED), halves);
}

function flipped(writer: VectorWriter, vector: Vector, signs: bigint, bits: LaneBits): Vector {
  const lanes = writer.lanesOf(vector, bits);
  if (lanes === undefined) return writer.binary('pxor', vector, writer.splat(signs, bits));
  return writer.constant(
    lanes.map((lane) => lane ^ signs),
    bits,
  );
}

function greater(writer: VectorWriter, left: Vector, right: Vector, bits: LaneBits, isSigned: boolean): Mask {
  if (bits === 64) return plain(greaterOfLongs(writer, left, right, isSigned));
  const mnemonic = `pcmpgt${LETTERS[bits]}` as const;
  if (isSigned || (isNonNegative(writer, left, bits) && isNonNegative(writer, right, bits))) {
    return plain(writer.binary(mnemonic, left, right));
  }
  const bounds = bits === 32 ? undefined : writer.lanesOf(left, bits);
  if (bits !== 32 && bounds?.every((bound) => bound > 0n)) {
    const most = writer.constant(
      bounds.map((bound) => bound - 1n),
      bits,
    );
    return plain(equal(writer, writer.binary(`psubus${LETTERS[bits]}`, right, most), writer.zero, bits));
  }
  if (bits !== 32 && writer.bitsOf(right) === undefined) {
    return opposite(plain(equal(writer, writer.binary(`psubus${LETTERS[bits]}`, left, right), writer.zero, bits)));
  }
  const sign = 1n << BigInt(bits - 1);
  return plain(writer.binary(mnemonic, flipped(writer, left, sign, bits), flipped(writer, right, sign, bits)));
}

/** The high halves decide, and where they are equal the low ones do, as unsigned. */
function greaterOfLongs(writer: VectorWriter, left: Vector, right: Vector, isSigned: boolean): Vector {
  if (isSigned && writer.bitsOf(left) === 0n) return signsOf(writer, right, 64);
  const [one, other] = [left, right].map((side) =>
    flipped(writer, side, isSigned ? 1n << 31n : (1n << 63n) | (1n << 31n), 64),
  );
  const above = writer.binary('pcmpgtd', one, other);
  const same = writer.permute('pshufd', writer.binary('pcmpeqd', one, other), HIGH_HALVES);
  const byLow = writer.binary('pand', same, writer.permute('pshufd', above, LOW_HALVES));
  return writer.binary('por', byLow, writer.permute('pshufd', above, HIGH_HALVES));
}

/** The mask of the negative lanes. */
export function signsOf(writer: VectorWriter, vector: Vector, bits: LaneBits): Vector {
  if (bits === 8) return writer.binary('pcmpgtb', writer.zero, vector);
  if (bits === 64) return writer.shift('psrad', writer.permute('pshufd', vector, HIGH_HALVES), 31);
  return writer.shift(`psra${LETTERS[bits]}`, vector, bits - 1);
}

export function choose(writer: VectorWriter, mask: Vector, whenTrue: Vector, whenFalse: Vector): Vector {
  if (writer.bitsOf(whenFalse) === 0n) return writer.binary('pand', mask, whenTrue);
  if (writer.bitsOf(whenTrue) === 0n) return writer.binary('pandn', mask, whenFalse);
  if (writer.isSplat(whenTrue, -1, 64)) return writer.binary('por', mask, whenFalse);
  const [one, other] = [writer.bitsOf(whenTrue), writer.bitsOf(whenFalse)];
  if (one !== undefined && other !== undefined) {
    return writer.binary('pxor', writer.binary('pand', mask, writer.constant([one ^ other], 128)), whenFalse);
  }
  const taken = writer.binary('pand', whenTrue, mask);
  return writer.binary('por', writer.binary('pandn', mask, whenFalse), taken);
}

function chooseBy(writer: VectorWriter, { vector, isInverted }: Mask, whenTrue: Vector, whenFalse: Vector): Vector {
  return isInverted ? choose(writer, vector, whenFalse, whenTrue) : choose(writer, vector, whenTrue, whenFalse);
}

/** `min` is `a < b ? a : b` exactly, for NaNs and for zeros of either sign too, and `max` is likewise. */
function selectByMask(writer: VectorWriter, { inputs: [mask, whenTrue, whenFalse] }: VectorStep): Vector {
  const test = writer.definitionOf(mask);
  if (test?.operation === 'folt' || test?.operation === 'fogt') {
    const side = test.inputs[0].operand === whenTrue.operand ? 0 : 1;
    if (test.inputs[side].operand === whenTrue.operand && test.inputs[1 - side].operand === whenFalse.operand) {
      const stem = (test.operation === 'folt') === (side === 0) ? 'min' : 'max';
      return writer.binary(`${stem}${test.bits === 32 ? 'ps' : 'pd'}`, whenTrue, whenFalse);
    }
  }
  return chooseBy(writer, maskOf(writer, mask), whenTrue, whenFalse);
}

/** A number that fits a narrower lane has only its sign above that, so the narrower instruction is right too. */
function extremum(stem: 'min' | 'max', isSigned: boolean): SelectVector {
  return (writer, { bits, inputs }) => {
    const [left, right] = inputs;
    const bothWithin = (least: number, most: number): boolean =>
      inputs.every((input) => liesWithin(writer, input, bits, least, most));
    if (bits === 8 && !isSigned) return writer.binary(`p${stem}ub`, left, right);
    if ((bits === 16 && isSigned) || (bits >= 16 && bothWithin(isSigned ? -0x8000 : 0, 0x7fff))) {
      return writer.binary(`p${stem}sw`, left, right);
    }
    if (bits === 16) {
      const excess = writer.binary('psubusw', left, right);
      return stem === 'min' ? writer.binary('psubw', left, excess) : writer.binary('paddw', excess, right);
    }
    const mask = greater(writer, left, right, bits, isSigned);
    return stem === 'max' ? chooseBy(writer, mask, left, right) : chooseBy(writer, mask, right, left);
  };
}

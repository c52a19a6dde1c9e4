/** Bounds on the lanes of a vector, read as signed. SSE2 has more instructions for narrow numbers than for wide ones. */
import { NONE } from '@placement/contracts';
import { ANY_LANE, bitsOf, Op, type SsaOperand } from '@placement/ir';
import type { Selection } from '@placement/select';
import { isPredicate, type Vector, type VectorStep, type VectorWriter } from './writer.js';

type Range = readonly [least: bigint, most: bigint];

const DEEPEST = 6;

const lesser = (one: bigint, other: bigint): bigint => (one < other ? one : other);
const greater = (one: bigint, other: bigint): bigint => (one > other ? one : other);
const hullOf = (bounds: readonly bigint[]): Range => [bounds.reduce(lesser), bounds.reduce(greater)];
const signedRange = (bits: number): Range => [-(1n << BigInt(bits - 1)), (1n << BigInt(bits - 1)) - 1n];
const asUnsigned = (range: Range, bits: number): Range => (range[0] >= 0n ? range : [0n, (1n << BigInt(bits)) - 1n]);

export function liesWithin(writer: VectorWriter, vector: Vector, bits: number, least: number, most: number): boolean {
  const range = rangeOf(writer, vector, bits, DEEPEST);
  return range[0] >= least && range[1] <= most;
}

export function isNonNegative(writer: VectorWriter, vector: Vector, bits: number): boolean {
  return liesWithin(writer, vector, bits, 0, Infinity);
}

function rangeOf(writer: VectorWriter, vector: Vector, bits: number, depth: number): Range {
  const lanes = writer.lanesOf(vector, bits);
  if (lanes !== undefined) return hullOf(lanes.map((lane) => BigInt.asIntN(bits, lane)));
  const all = signedRange(bits);
  const step = depth === 0 ? undefined : writer.definitionOf(vector);
  const range = step && rangeOfStep(writer, step, bits, depth - 1);
  // What leaves the type wraps.
  return range !== undefined && range[0] >= all[0] && range[1] <= all[1] ? range : all;
}

function rangeOfStep(writer: VectorWriter, step: VectorStep, bits: number, depth: number): Range | undefined {
  const input = (index: number): Range => rangeOf(writer, step.inputs[index], step.bits, depth);
  const asAsked = (index: number): Range => rangeOf(writer, step.inputs[index], bits, depth);
  const { operation } = step;
  switch (operation) {
    case 'and':
    case 'or':
    case 'xor':
      return rangeOfLogic(operation, asAsked(0), asAsked(1));
    case 'not':
      return hullOf(asAsked(0).map((bound) => ~bound));
    case 'and_not':
      return rangeOfLogic('and', asAsked(0), hullOf(asAsked(1).map((bound) => ~bound)));
    case 'select':
      return step.bits < bits ? undefined : hullOf([...asAsked(1), ...asAsked(2)]);
    case 'shuffle': {
      if (step.bits < bits || step.lanes.includes(ANY_LANE)) return undefined;
      const read = [0, 1].filter((index) => step.lanes.some((lane) => Math.floor(lane / step.lanes.length) === index));
      return hullOf(read.flatMap(asAsked));
    }
    case 'zext_low':
    case 'zext_high':
      return 2 * step.bits === bits ? asUnsigned(input(0), step.bits) : undefined;
    case 'sext_low':
    case 'sext_high':
      return 2 * step.bits === bits ? input(0) : undefined;
    case 'trunc_pair':
      if (step.bits !== 2 * bits) return undefined;
      // `selectTruncation` fills an undefined high half from the low one's register.
      return writer.isUndefined(step.inputs[1]) ? input(0) : hullOf([...input(0), ...input(1)]);
    default:
      if (isPredicate(operation)) return step.bits < bits ? undefined : [-1n, 0n];
      return step.bits === bits ? rangeOfArithmetic(writer, step, input) : undefined;
  }
}

function rangeOfLogic(operation: 'and' | 'or' | 'xor', one: Range, other: Range): Range {
  const limits = [one, other].filter(([least]) => least >= 0n).map(([, most]) => most);
  if (operation === 'and' && limits.length > 0) return [0n, limits.reduce(lesser)];
  const [least, most] = hullOf([...one, ...other]);
  const largest = greater(most, ~least);
  const ones = largest === 0n ? 0n : (1n << BigInt(largest.toString(2).length)) - 1n;
  return [least < 0n ? ~ones : 0n, ones];
}

function rangeOfArithmetic(writer: VectorWriter, step: VectorStep, input: (index: number) => Range): Range | undefined {
  const corners = (join: (one: bigint, other: bigint) => bigint, left = input(0), right = input(1)): Range =>
    hullOf(left.flatMap((one) => right.map((other) => join(one, other))));
  const { operation, bits } = step;
  switch (operation) {
    case 'add':
      return corners((one, other) => one + other);
    case 'sub':
      return corners((one, other) => one - other);
    case 'mul':
      return corners((one, other) => one * other);
    case 'smin':
    case 'smax':
      return corners(operation === 'smin' ? lesser : greater);
    case 'umin':
    case 'umax':
      return corners(operation === 'umin' ? lesser : greater, asUnsigned(input(0), bits), asUnsigned(input(1), bits));
    case 'abs': {
      const [least, most] = input(0);
      return [0n, greater(-least, most)];
    }
    case 'shl_all':
    case 'lshr_all':
    case 'ashr_all': {
      const count = writer.bitsOf(step.inputs[1]);
      if (count === undefined) return undefined;
      const range = operation === 'lshr_all' ? asUnsigned(input(0), bits) : input(0);
      return hullOf(range.map((bound) => (operation === 'shl_all' ? bound << count : bound >> count)));
    }
    case 'splat':
      return rangeOfScalar(writer.selection, step.inputs[0].operand, DEEPEST);
    default:
      return undefined;
  }
}

function rangeOfScalar(selection: Selection, operand: SsaOperand, depth: number): Range {
  const { ssa, uses } = selection;
  const constant = ssa.integerOf(operand);
  if (constant !== undefined) return [constant, constant];
  const step = uses.definitionOf(operand);
  const op = step === NONE || depth === 0 ? undefined : ssa.opOf(step);
  const input = (index: number): Range => rangeOfScalar(selection, ssa.operand(step, index), depth - 1);
  if (op === Op.Sext) return input(0);
  if (op === Op.Zext) return asUnsigned(input(0), bitsOf(ssa.typeOf(ssa.inputOf(step))));
  if (op === Op.And || op === Op.Or || op === Op.Xor)
    return rangeOfLogic(op === Op.And ? 'and' : 'or', input(0), input(1));
  return signedRange(bitsOf(ssa.typeOf(operand)));
}

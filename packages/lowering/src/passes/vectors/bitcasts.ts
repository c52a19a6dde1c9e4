/** Reinterprets bits, as a store and a load would on a little-endian machine. */
import { NONE } from '@placement/contracts';
import { bitsOf, integerType, laneCountOf, laneTypeOf, Op, VECTOR_REGISTER, vectorType } from '@placement/ir';
import type { LaneType, SsaOperand, VectorType } from '@placement/ir';
import { arrangementOf, tabulate } from './arrangements.js';
import { arranged } from './conversions.js';
import { isMask, type Vector, type VectorBuilder } from './parts.js';

/** Whether its registers hold its very bytes. */
function isPacked(build: VectorBuilder, type: VectorType): boolean {
  return laneTypeOf(type) !== 'i1' && build.arrangementFor(type) !== undefined;
}

export function toVector(build: VectorBuilder, value: Vector, type: VectorType): Vector {
  if (value.type === type) return value;
  if (isPacked(build, value.type) && isPacked(build, type)) {
    return { type, arrangement: build.arrangementFor(type), parts: value.parts };
  }
  return ofPieces(build, piecesOf(build, value), type);
}

export function toScalar(build: VectorBuilder, value: Vector, type: LaneType): SsaOperand {
  const arrangement = arrangementOf(type);
  if (isPacked(build, value.type)) {
    if (type === VECTOR_REGISTER) return value.parts[0];
    if (arrangement !== undefined) return build.laneOf(toVector(build, value, vectorType(1, type)), 0);
  }
  return regroup(build, piecesOf(build, value), type, 1)[0];
}

export function fromScalar(build: VectorBuilder, scalar: SsaOperand, type: VectorType): Vector {
  const from = laneTypeOf(build.typeOf(scalar)) as LaneType;
  if (isPacked(build, type)) {
    if (from === VECTOR_REGISTER) return { type, arrangement: build.arrangementFor(type), parts: [scalar] };
    if (arrangementOf(from) !== undefined) return toVector(build, build.ofScalars(vectorType(1, from), [scalar]), type);
  }
  return ofPieces(build, [scalar], type);
}

/** The same bits in the widest lanes that divide them. */
function inWords(type: VectorType): VectorType {
  const width = [64, 32, 16].find((bits) => bitsOf(type) % bits === 0) ?? 8;
  return vectorType(bitsOf(type) / width, integerType(width));
}

/** Few scalars of one type that start with the vector's bits. */
function piecesOf(build: VectorBuilder, value: Vector): SsaOperand[] {
  if (isPacked(build, value.type)) return build.scalarsOf(toVector(build, value, inWords(value.type)));
  return (isMask(value) ? signBitsOf(build, value) : undefined) ?? build.scalarsOf(value);
}

function signBitsOf(build: VectorBuilder, mask: Vector): SsaOperand[] | undefined {
  const fills = mask.arrangement !== undefined && mask.parts.length === 1;
  const { arrangement, parts } = fills ? mask : arranged(build, mask, build.arrangementFor(mask.type));
  if (arrangement === undefined) return undefined;
  const words = parts.map((part) => build.apply('sign_bits', arrangement, part));
  if (words.includes(NONE)) return undefined;
  return words.length === 1 ? words : words.map((word) => build.resize(word, integerType(laneCountOf(arrangement))));
}

function ofPieces(build: VectorBuilder, pieces: readonly SsaOperand[], type: VectorType): Vector {
  const made = isPacked(build, type) ? inWords(type) : type;
  return toVector(build, build.ofScalars(made, regroup(build, pieces, laneTypeOf(made), laneCountOf(made))), type);
}

/** Lays the pieces bit against bit, and cuts `count` scalars off the start. */
function regroup(build: VectorBuilder, pieces: readonly SsaOperand[], type: LaneType, count: number): SsaOperand[] {
  const [from, bits] = [build.bitsOf(pieces[0]), bitsOf(type)];
  if (from === bits) return pieces.slice(0, count).map((piece) => build.convert(Op.Bitcast, piece, type));
  const integers = pieces.map((piece) => build.convert(Op.Bitcast, piece, integerType(from)));
  return tabulate(count, (index) => {
    let joined = build.constant(integerType(bits), 0n);
    const end = Math.min(integers.length, Math.ceil(((index + 1) * bits) / from));
    for (let piece = Math.floor((index * bits) / from); piece < end; piece++) {
      const shift = piece * from - index * bits;
      const low = build.resize(build.shift(Op.Lshr, integers[piece], Math.max(-shift, 0)), integerType(bits));
      joined = build.binary(Op.Or, build.shift(Op.Shl, low, Math.max(shift, 0)), joined);
    }
    return build.convert(Op.Bitcast, joined, type);
  });
}

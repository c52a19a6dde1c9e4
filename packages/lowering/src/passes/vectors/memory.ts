/** Loads and stores touch just a vector's own bytes. A lane whose index is not known goes through the frame. */
import { type Access, type Arrangement, bitsOf, bytesOf, integerType, laneCountOf, laneTypeOf } from '@placement/ir';
import { isLocal, LIMITS, Op, type SsaOperand, type StepTrait, VECTOR_REGISTER, type VectorType } from '@placement/ir';
import { maskOf, REGISTER_BITS, tabulate } from './arrangements.js';
import { fromScalar, toScalar } from './bitcasts.js';
import type { Vector, VectorBuilder } from './parts.js';

const REGISTER_BYTES = REGISTER_BITS / 8;
/** A float comes straight into a vector register. */
const PIECES: readonly Arrangement[] = ['v2f64', 'v4f32', 'v8i16', 'v16i8'];

/** The lanes in which a register that is not full goes to and from memory. */
function piecesOf(bytes: number): { type: Arrangement; offset: number; lane: number }[] {
  return PIECES.flatMap((type) => {
    const size = bytesOf(laneTypeOf(type));
    const offset = bytes - (bytes % (2 * size));
    return (bytes & size) === 0 ? [] : [{ type, offset, lane: offset / size }];
  });
}

/** Lanes that are not whole bytes must, and volatile ones that are scalars would else each have an access. */
function goesAsInteger(build: VectorBuilder, type: VectorType, access: Access): boolean {
  if (bitsOf(laneTypeOf(type)) % 8 !== 0) return true;
  return access === 'volatile' && build.arrangementFor(type) === undefined && bitsOf(type) <= LIMITS.integerBits;
}

export function load(
  build: VectorBuilder,
  type: VectorType,
  address: SsaOperand,
  access: Access,
  traits: StepTrait,
): Vector {
  if (goesAsInteger(build, type, access))
    return fromScalar(build, build.load(integerType(bitsOf(type)), address, access), type);
  let end = 0;
  return build.ofParts(type, (partType) => {
    const start = end;
    end += bytesOf(partType);
    if (end <= bytesOf(type)) {
      const part = build.load(partType, build.offset(address, start), access);
      if (partType === VECTOR_REGISTER) build.ssa.setTraits(build.writer.latest, traits);
      return part;
    }
    return piecesOf(bytesOf(type) - start).reduce((register, piece) => {
      const scalar = build.load(laneTypeOf(piece.type), build.offset(address, start + piece.offset), access);
      return build.insert(piece.type, register, scalar, piece.lane);
    }, build.anything);
  });
}

export function store(build: VectorBuilder, value: Vector, address: SsaOperand, access: Access): void {
  const { type, parts } = value;
  if (goesAsInteger(build, type, access))
    return build.store(address, toScalar(build, value, integerType(bitsOf(type))), access);
  const size = bytesOf(build.typeOf(parts[0]));
  parts.forEach((part, index) => {
    const start = index * size;
    if (access === 'plain' && build.ssa.isUndefined(part)) return;
    if (start + size <= bytesOf(type)) return build.store(build.offset(address, start), part, access);
    for (const piece of piecesOf(bytesOf(type) - start)) {
      // An integer constant needs no register.
      const scalar = build.extract(isLocal(part) ? piece.type : maskOf(piece.type), part, piece.lane);
      build.store(build.offset(address, start + piece.offset), scalar, access);
    }
  });
}

export function extractLane(build: VectorBuilder, vector: Vector, index: SsaOperand): SsaOperand {
  const { type, arrangement, parts } = vector;
  const constant = build.ssa.unsignedOf(index);
  if (constant !== undefined) return build.laneOf(vector, constant < laneCountOf(type) ? Number(constant) : 0);
  if (arrangement === undefined) {
    return parts.reduce((rest, part, lane) => build.select(build.compare('eq', index, BigInt(lane)), part, rest));
  }
  const { lane } = putInFrame(build, vector, arrangement, index);
  return build.fromHeld(build.load(laneTypeOf(arrangement), lane, 'plain'), type);
}

export function insertLane(build: VectorBuilder, vector: Vector, scalar: SsaOperand, index: SsaOperand): Vector {
  const { type, arrangement, parts } = vector;
  const constant = build.ssa.unsignedOf(index);
  if (constant !== undefined) {
    return constant < laneCountOf(type) ? build.withLane(vector, scalar, Number(constant)) : vector;
  }
  if (arrangement === undefined) {
    const chosen = parts.map((part, lane) => build.select(build.compare('eq', index, BigInt(lane)), scalar, part));
    return { type, arrangement, parts: chosen };
  }
  const { start, lane } = putInFrame(build, vector, arrangement, index);
  build.store(lane, build.toHeld(scalar, arrangement), 'plain');
  const reloaded = tabulate(parts.length, (part) =>
    build.load(VECTOR_REGISTER, build.offset(start, part * REGISTER_BYTES), 'plain'),
  );
  return { type, arrangement, parts: reloaded };
}

/** Gives the addresses of the copy and of the lane, which lies within it whatever the index is. */
function putInFrame(build: VectorBuilder, { parts }: Vector, arrangement: Arrangement, index: SsaOperand) {
  const size = 2 ** Math.ceil(Math.log2(parts.length)) * REGISTER_BYTES;
  const start = build.writer.reserve(size, REGISTER_BYTES);
  parts.forEach((part, at) => build.store(build.offset(start, at * REGISTER_BYTES), part, 'plain'));
  const scale = bytesOf(laneTypeOf(arrangement));
  return { start, lane: build.writer.address(start, build.binary(Op.And, index, BigInt(size / scale - 1)), scale, 0) };
}

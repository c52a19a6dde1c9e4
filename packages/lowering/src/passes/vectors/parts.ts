import { NONE } from '@placement/contracts';
import { ANY_LANE, type Arrangement, isLocal, laneCountOf, laneTypeOf, Op, type SsaOperand } from '@placement/ir';
import { type Type, VECTOR_REGISTER, type VectorConstant, type VectorType } from '@placement/ir';
import { arrangementOf, integersOf, REGISTER_BITS, tabulate } from './arrangements.js';
import { RegisterBuilder } from './registers.js';
import { gather } from './shuffles.js';

/** A vector as legal values. */
export interface Vector {
  readonly type: VectorType;
  /**
   * How its lanes fill registers, from the first lane of the first on. Those that are left over hold anything. An `i1`
   * is all ones or all zeros, in a lane of any width. Without an arrangement, each lane is a scalar.
   */
  readonly arrangement: Arrangement | undefined;
  readonly parts: readonly SsaOperand[];
}

export function isMask({ type }: Vector): boolean {
  return laneTypeOf(type) === 'i1';
}

export function partCountOf(type: VectorType, arrangement: Arrangement | undefined): number {
  return Math.ceil(laneCountOf(type) / (arrangement === undefined ? 1 : laneCountOf(arrangement)));
}

/** Takes vectors apart into lanes, and puts them together. */
export class VectorBuilder extends RegisterBuilder {
  /** A mask that no comparison has given a width fills one register if it can. */
  arrangementFor(type: VectorType): Arrangement | undefined {
    if (this.selectsForm === undefined) return undefined;
    if (laneTypeOf(type) !== 'i1') return arrangementOf(laneTypeOf(type));
    return integersOf([64, 32, 16].find((bits) => bits * laneCountOf(type) <= REGISTER_BITS) ?? 8);
  }

  /** Each part is what `make` gives for its type. */
  ofParts(type: VectorType, make: (type: Type) => SsaOperand): Vector {
    const arrangement = this.arrangementFor(type);
    const parts = tabulate(partCountOf(type, arrangement), () =>
      make(arrangement ? VECTOR_REGISTER : laneTypeOf(type)),
    );
    return { type, arrangement, parts };
  }

  /** A mask is false, since a lane of any bits would be neither true nor false. */
  undefinedOf(type: VectorType): Vector {
    const isOfBits = laneTypeOf(type) === 'i1';
    return this.ofParts(type, (part) => (isOfBits ? this.constant(part, 0n) : this.ssa.undefinedValue(part)));
  }

  ofConstant({ type, lanes }: VectorConstant): Vector {
    return this.ofScalars(
      type,
      lanes.map((bits) => this.constant(laneTypeOf(type), bits)),
    );
  }

  ofScalars(type: VectorType, scalars: readonly SsaOperand[], arrangement = this.arrangementFor(type)): Vector {
    if (arrangement === undefined) return { type, arrangement, parts: scalars };
    const held = scalars.map((scalar) => this.toHeld(scalar, arrangement));
    const count = laneCountOf(arrangement);
    const parts = tabulate(partCountOf(type, arrangement), (part) =>
      this.fill(arrangement, held.slice(part * count, (part + 1) * count)),
    );
    return { type, arrangement, parts };
  }

  splatOf(type: VectorType, scalar: SsaOperand, arrangement: Arrangement): Vector {
    const register = this.splat(arrangement, this.toHeld(scalar, arrangement));
    return { type, arrangement, parts: tabulate(partCountOf(type, arrangement), () => register) };
  }

  laneOf({ type, arrangement, parts }: Vector, lane: number): SsaOperand {
    if (arrangement === undefined) return parts[lane];
    const count = laneCountOf(arrangement);
    return this.fromHeld(this.extract(arrangement, parts[Math.floor(lane / count)], lane % count), type);
  }

  scalarsOf(vector: Vector): SsaOperand[] {
    return tabulate(laneCountOf(vector.type), (lane) => this.laneOf(vector, lane));
  }

  withLane({ type, arrangement, parts }: Vector, scalar: SsaOperand, lane: number): Vector {
    if (arrangement === undefined) return { type, arrangement, parts: parts.with(lane, scalar) };
    const count = laneCountOf(arrangement);
    const part = Math.floor(lane / count);
    const register = this.insert(arrangement, parts[part], this.toHeld(scalar, arrangement), lane % count);
    return { type, arrangement, parts: parts.with(part, register) };
  }

  /** The two have one arrangement. */
  shuffled(type: VectorType, left: Vector, right: Vector, lanes: readonly number[]): Vector {
    const { arrangement } = left;
    const length = laneCountOf(left.type);
    const count = arrangement === undefined ? 1 : laneCountOf(arrangement);
    const origins = lanes.map((given, index) => {
      // Each lane of a mask must stay all ones or all zeros.
      const lane = given === ANY_LANE && isMask(left) ? index % length : given;
      if (lane === ANY_LANE) return undefined;
      const { parts } = lane < length ? left : right;
      return { register: parts[Math.floor((lane % length) / count)], lane: (lane % length) % count };
    });
    const parts = tabulate(partCountOf(type, arrangement), (part) =>
      arrangement === undefined
        ? (origins[part]?.register ?? this.ssa.undefinedValue(laneTypeOf(type)))
        : gather(this, arrangement, origins.slice(part * count, (part + 1) * count)),
    );
    return { type, arrangement, parts };
  }

  byLane(type: VectorType, inputs: readonly Vector[], compute: (...lanes: SsaOperand[]) => SsaOperand): Vector {
    const scalars = tabulate(laneCountOf(type), (lane) => compute(...inputs.map((input) => this.laneOf(input, lane))));
    return this.ofScalars(type, scalars);
  }

  /** For inputs whose lanes have one width. Undefined if they are scalars, or if `compute` gives `NONE`. */
  byRegister(
    type: VectorType,
    inputs: readonly Vector[],
    compute: (type: Arrangement, registers: SsaOperand[]) => SsaOperand,
    arrangement = inputs[0].arrangement,
  ): Vector | undefined {
    const [{ arrangement: given, parts }] = inputs;
    if (given === undefined) return undefined;
    const registersAt = (part: number): SsaOperand[] => inputs.map((input) => input.parts[part]);
    return whole(
      type,
      arrangement,
      parts.map((_, part) => compute(given, registersAt(part))),
    );
  }

  /** A lane as its register holds it. */
  toHeld(scalar: SsaOperand, arrangement: Arrangement): SsaOperand {
    if (this.ssa.isUndefined(scalar) && this.typeOf(scalar) !== 'i1') {
      return this.ssa.undefinedValue(laneTypeOf(arrangement));
    }
    return this.convert(this.typeOf(scalar) === 'i1' ? Op.Sext : Op.Bitcast, scalar, laneTypeOf(arrangement));
  }

  fromHeld(scalar: SsaOperand, type: VectorType): SsaOperand {
    return this.convert(laneTypeOf(type) === 'i1' ? Op.Trunc : Op.Bitcast, scalar, laneTypeOf(type));
  }
}

/** Undefined if a part is missing. */
export function whole(
  type: VectorType,
  arrangement: Arrangement | undefined,
  parts: readonly SsaOperand[],
): Vector | undefined {
  return parts.includes(NONE) ? undefined : { type, arrangement, parts };
}

export function isConstant({ parts }: Vector): boolean {
  return !parts.some((part) => isLocal(part));
}

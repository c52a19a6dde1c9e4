/** The signatures that NEON's intrinsics share. Each follows from one type, for which the table lists the choices. */
import { bitsOf, integerType, isFloat, laneCountOf, laneTypeOf } from '@placement/ir';
import { type Type, vectorType, withLanesOf } from '@placement/ir';
import { half, type Lanes } from '../../opcodes/vector/lanes.js';

/** Of an intrinsic that is one row, with the same arguments. A scalar travels as the first lane of a register. */
export interface Shape {
  /** A `long` one may read high halves, and a `narrow` one write one. An `across` one gives a single lane. */
  readonly kind: 'plain' | 'long' | 'narrow' | 'across' | 'byLane';
  readonly parameters: readonly Type[];
  readonly results: readonly [Type];
  /** The types that end its name. */
  readonly named: readonly Type[];
  readonly lanes: Lanes;
  /** The range of the last argument, where that must be a constant. */
  readonly count?: { readonly least: number; readonly most: number };
  /** Of the lane that becomes an integer result, if that is narrower than the result. */
  readonly resultLane?: { readonly bits: number; readonly isSigned: boolean };
  /** How many times a pairwise row is done, on a register and itself. */
  readonly rounds?: number;
}

export type ShapeOf = (type: Type) => Shape;

export const laneBitsIn = (type: Type): number => bitsOf(laneTypeOf(type));
export const repeated = (count: number, type: Type): Type[] => new Array<Type>(count).fill(type);
const ofIntegers = (type: Type, factor = 1): Type => withLanesOf(type, integerType(laneBitsIn(type) * factor));

/** No row that computes takes a single lane of 64 bits, so that gets an idle second one. */
function lanesOf(type: Type): Lanes {
  return half(laneBitsIn(type), bitsOf(type) === 128 || laneBitsIn(type) === 64);
}

function plain(type: Type, parameters: Type[], result = type, named = [type]): Shape {
  return { kind: 'plain', parameters, results: [result], named, lanes: lanesOf(type) };
}

function converting(type: Type, parameters: Type[], result: Type): Shape {
  return plain(type, parameters, result, [result, parameters[0]]);
}

export const unary: ShapeOf = (type) => plain(type, [type]);
export const binary: ShapeOf = (type) => plain(type, [type, type]);
export const comparing: ShapeOf = (type) => converting(type, [type, type], ofIntegers(type));
export const toIntegers: ShapeOf = (type) => converting(type, [type], ofIntegers(type));
export const fromIntegers: ShapeOf = (type) => converting(type, [ofIntegers(type)], type);
export const long: ShapeOf = (type) => {
  const narrow = ofIntegers(type, 0.5);
  return { ...plain(narrow, [narrow, narrow], type, [type]), kind: 'long' };
};
export const narrow: ShapeOf = (type) => ({ ...plain(type, [ofIntegers(type, 2)]), kind: 'narrow' });
export const narrowOfTwo: ShapeOf = (type) => ({ ...narrow(type), parameters: repeated(2, ofIntegers(type, 2)) });
export const narrowFloats: ShapeOf = (type) => ({ ...converting(type, ['v2f64'], type), kind: 'narrow' });
export const paired: ShapeOf = (type) =>
  converting(type, [type], vectorType(laneCountOf(type) / 2, integerType(laneBitsIn(type) * 2)));

/** A shift's count follows, as an `i32` or in each lane. */
export function shifting(shapeOf: ShapeOf, way: 'left' | 'right', inLanes = false): ShapeOf {
  return (type) => {
    const shape = shapeOf(type);
    const least = way === 'left' ? 0 : 1;
    const count = { least, most: laneBitsIn(type) - 1 + least };
    return { ...shape, parameters: [...shape.parameters, inLanes ? type : 'i32'], count };
  };
}

/** Its one lane is `factor` times as wide as those that it comes from. */
export function across(isSigned: boolean, factor = 1): ShapeOf {
  return (type) => {
    const bits = laneBitsIn(type) * factor;
    const result = isFloat(laneTypeOf(type)) ? laneTypeOf(type) : integerType(Math.max(bits, 32));
    const shape: Shape = { ...converting(type, [type], result), kind: 'across' };
    return bits < 32 ? { ...shape, resultLane: { bits, isSigned } } : shape;
  };
}

export const pairwise: ShapeOf = (type) => ({ ...across(false)(type), rounds: Math.log2(laneCountOf(type)) });

/** Its second factor is one lane of a vector of so many bits. */
export function byLane(bits: number): ShapeOf {
  return (type) => {
    const factors = vectorType(bits / laneBitsIn(type), integerType(laneBitsIn(type)));
    const count = { least: 0, most: laneCountOf(factors) - 1 };
    return { ...plain(type, [type, factors, 'i32'], type, [type, factors]), kind: 'byLane', count };
  };
}

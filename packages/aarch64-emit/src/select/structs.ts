import { bytesOf, type FloatType, isFloat, isVector, sizeOf, type StructType, type Type } from '@placement/ir';
import { VECTOR_REGISTER } from '@placement/ir';
import { scalarsOf, type StructPassing } from '@placement/lowering';

const MOST_MEMBERS = 4;

/** The member's fundamental type, if it can travel in a vector register. Short vectors of one size count as one type. */
function kindOf(type: Type): { readonly name: string; readonly part: FloatType } | undefined {
  if (!isVector(type)) return isFloat(type) ? { name: type, part: type } : undefined;
  const size = bytesOf(type);
  return size === 8 || size === 16
    ? { name: `vector of ${size}`, part: size === 8 ? 'f64' : VECTOR_REGISTER }
    : undefined;
}

/**
 * AAPCS64: a few floats or short vectors of one type take a register each. Another small struct takes integer ones,
 * whatever it holds.
 */
export function classifyStruct(struct: StructType): StructPassing {
  const size = sizeOf(struct);
  const kinds = size > MOST_MEMBERS * 16 ? [] : scalarsOf(struct).map(({ type }) => kindOf(type));
  const [first] = kinds;
  if (first !== undefined && kinds.length <= MOST_MEMBERS && kinds.every((kind) => kind?.name === first.name)) {
    return { kind: 'parts', types: kinds.map(() => first.part) };
  }
  return size > 16 ? { kind: 'byAddress' } : { kind: 'parts', types: size > 8 ? ['i64', 'i64'] : ['i64'] };
}

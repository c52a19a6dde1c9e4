import {
  bytesOf,
  type Convention,
  isFloat,
  isVector,
  isWideFloat,
  sizeOf,
  type StructType,
  VECTOR_REGISTER,
} from '@placement/ir';
import { scalarsOf, type StructPassing } from '@placement/lowering';

/** System V: each eight bytes of a small struct take a float register if only floats lie there, else an integer one. */
export function classifyStruct(struct: StructType, convention?: Convention): StructPassing {
  const size = sizeOf(struct);
  if (convention === 'win64')
    return [1, 2, 4, 8].includes(size) ? { kind: 'parts', types: ['i64'] } : { kind: 'byAddress' };
  if (size > 16) return { kind: 'onStack' };
  const scalars = scalarsOf(struct);
  // It fills the struct, which then travels as it does.
  for (const { type } of scalars) {
    if (isWideFloat(type)) return { kind: 'parts', types: [type] };
    if (isVector(type) && bytesOf(type) > 8) return { kind: 'parts', types: [VECTOR_REGISTER] };
  }
  // As in gcc and clang, a vector of up to four bytes is an integer.
  const integers = scalars.filter(({ type }) => (isVector(type) ? bytesOf(type) <= 4 : !isFloat(type)));
  const types = (size > 8 ? [0, 8] : [0]).map((start) => {
    if (integers.some(({ type, offset }) => offset < start + 8 && offset + bytesOf(type) > start)) return 'i64';
    return size - start > 4 ? 'f64' : 'f32';
  });
  return { kind: 'parts', types };
}

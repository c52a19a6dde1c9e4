import { isFloat, sizeOf, type StructType } from '@placement/ir';
import { scalarsOf, type StructPassing } from '@placement/lowering';

const MOST_FLOATS = 4;

/** AAPCS64: a few floats of one type take a register each. Another small struct takes integer ones, whatever it holds. */
export function classifyStruct(struct: StructType): StructPassing {
  const size = sizeOf(struct);
  const types = size > MOST_FLOATS * 16 ? [] : scalarsOf(struct).map(({ type }) => type);
  const floats = types.filter(isFloat).filter((type) => type === types[0]);
  if (floats.length > 0 && floats.length === types.length && floats.length <= MOST_FLOATS) {
    return { kind: 'parts', types: floats };
  }
  return size > 16 ? { kind: 'byAddress' } : { kind: 'parts', types: size > 8 ? ['i64', 'i64'] : ['i64'] };
}

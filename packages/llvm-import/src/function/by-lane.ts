import { type LaneType, type SsaOperand, vectorType } from '@placement/ir';
import type { LlvmType } from '../syntax/types.js';
import type { FunctionReader } from './function-reader.js';
import { laneOf, vectorOf } from './lanes.js';
import type { Value } from './value.js';

/**
 * Has `compute` give the parts of a value of `type` from these operands, a lane at a time if any is a vector. It is
 * then given scalars, and a type that has a scalar for each vector.
 */
export function byLane(
  { emit, types }: FunctionReader,
  operands: readonly Value[],
  type: LlvmType,
  compute: (operands: readonly Value[], type: LlvmType) => readonly SsaOperand[],
): readonly SsaOperand[] {
  const counts = operands.flatMap((operand) => (operand.type.kind === 'vector' ? [operand.type.count] : []));
  const [count] = counts;
  if (counts.length === 0) return compute(operands, type);
  if (counts.some((other) => other !== count)) throw emit.error('the operands differ in their number of lanes');
  const elementOf = (each: LlvmType): LlvmType => (each.kind === 'vector' ? each.element : each);
  const laneType = type.kind === 'struct' ? types.struct(type.fields.map(elementOf), false) : elementOf(type);
  const results = Array.from({ length: count }, (_, lane) => {
    const scalars = operands.map((operand) => ({
      type: elementOf(operand.type),
      parts: operand.parts.map((part) => laneOf(emit, part, lane)),
    }));
    return compute(scalars, laneType);
  });
  return results[0].map((first, field) => {
    const scalars = results.map((parts) => parts[field]);
    return vectorOf(emit, vectorType(count, emit.typeOf(first) as LaneType), scalars);
  });
}

/** Takes vectors apart and puts them together, for what the portable IR has only on scalars. */
import { bitsOf, isLocal, isVector, laneCountOf, laneTypeOf, type SsaOperand, type VectorType } from '@placement/ir';
import { type LaneType, vectorType } from '@placement/ir';
import type { LlvmType } from '../syntax/types.js';
import type { Emitter } from './emitter.js';
import type { FunctionReader } from './function-reader.js';
import type { Value } from './value.js';

/** A scalar stands for itself in each lane. */
export function laneOf(emit: Emitter, operand: SsaOperand, lane: number): SsaOperand {
  const type = emit.typeOf(operand);
  if (!isVector(type)) return operand;
  const constant = isLocal(operand) ? undefined : emit.ssa.constantOf(operand);
  if (constant?.kind === 'vector') return emit.ssa.ofBits(laneTypeOf(type), constant.lanes[lane]);
  return emit.intrinsic('extract_lane', [operand, emit.integer('i64', lane)], [laneTypeOf(type)])[0];
}

export function lanesOf(emit: Emitter, vector: SsaOperand): SsaOperand[] {
  return Array.from({ length: laneCountOf(emit.typeOf(vector)) }, (_, lane) => laneOf(emit, vector, lane));
}

/** An undefined lane of a constant takes another's value, so that one number in all the others is seen to be that. */
export function vectorOf(emit: Emitter, type: VectorType, scalars: readonly SsaOperand[]): SsaOperand {
  const { ssa } = emit;
  const numbers = scalars.map((scalar) => {
    const constant = isLocal(scalar) ? undefined : ssa.constantOf(scalar);
    if (constant?.kind === 'integer') return BigInt.asUintN(bitsOf(constant.type), constant.value);
    return constant?.kind === 'float' ? constant.bits : undefined;
  });
  const filler = numbers.find((number) => number !== undefined);
  const lanes = numbers.map((number) => number ?? filler ?? 0n);
  return scalars.reduce(
    (vector, scalar, lane) =>
      numbers[lane] !== undefined || ssa.isUndefined(scalar)
        ? vector
        : emit.apply('insert_lane', vector, scalar, emit.integer('i64', lane)),
    filler === undefined ? ssa.undefinedValue(type) : ssa.constant({ kind: 'vector', type, lanes }),
  );
}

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

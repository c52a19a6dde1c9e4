/** Takes vectors apart and puts them together, for what the portable IR has only on scalars. */
import { bitsOf, isLocal, isVector, laneCountOf, laneTypeOf, type SsaOperand, type VectorType } from '@placement/ir';
import type { Emitter } from './emitter.js';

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

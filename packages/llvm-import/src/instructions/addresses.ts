/** `getelementptr`: one `address` for each variable index, and the constant ones summed into the last. */
import { integer, isInteger, type Operand } from '@placement/ir';
import type { Emitter } from '../function/emitter.js';
import type { FunctionReader } from '../function/function-reader.js';
import { constantIntegerOf, laneOf, type Value } from '../function/value.js';
import { laneTypeOf, memberTypeOf, type LlvmType } from '../syntax/types.js';

export function elementAddress(
  reader: FunctionReader,
  subject: LlvmType,
  base: Value,
  indices: readonly Value[],
): Value {
  const { emit, types } = reader;
  if (laneTypeOf(base.type) !== 'ptr') throw emit.error(`\`getelementptr\` needs a pointer, not ${base.type.name}`);
  let type = base.type;
  for (let depth = 0; depth < indices.length; depth++) {
    const index = indices[depth];
    const lane = laneTypeOf(index.type);
    if (type.kind === 'scalar') type = types.shapedLike(index.type, type);
    const fits = index.type.kind === 'scalar' || index.parts.length === type.partCount;
    if (lane === undefined || !isInteger(lane) || !fits) throw emit.error(`${index.type.name} is no index here`);
  }
  const parts = [laneAddress(emit, subject, base, indices, 0)];
  for (let lane = 1; lane < type.partCount; lane++) parts.push(laneAddress(emit, subject, base, indices, lane));
  return { type, parts };
}

function laneAddress(emit: Emitter, subject: LlvmType, base: Value, indices: readonly Value[], lane: number): Operand {
  let address = laneOf(base, lane);
  let variable: Operand | undefined;
  let scale = 1;
  let offset = 0;
  let type = subject;
  for (let depth = 0; depth < indices.length; depth++) {
    let index = laneOf(indices[depth], lane);
    const constant = constantIntegerOf(index);
    if (depth > 0) {
      const outer = type;
      const member = outer.kind === 'struct' ? memberTypeOf(outer, Number(constant ?? -1)) : elementOf(outer);
      if (member === undefined) throw emit.error(`${outer.name} has no such member`);
      type = member;
      if (outer.kind === 'struct') {
        offset += outer.offsets[Number(constant)];
        continue;
      }
    }
    if (type.size === 0) continue;
    let stride = type.size;
    if (constant !== undefined) {
      const distance = Number(constant) * stride;
      if (Math.abs(distance) + Math.abs(offset) < 2 ** 48) {
        offset += distance;
        continue;
      }
      // Too far for an exact number.
      index = integer('i64', constant * BigInt(stride));
      stride = 1;
    }
    if (variable !== undefined) address = emit.address(address, variable, scale, 0);
    variable = emit.resize(index, 64, 'sext');
    scale = stride;
  }
  return emit.address(address, variable, scale, offset);
}

function elementOf(type: LlvmType): LlvmType | undefined {
  return type.kind === 'array' || type.kind === 'vector' ? type.element : undefined;
}

/** Moves lanes about. With a constant index that costs nothing; with a variable one, a select for each lane. */
import { bitsOf, isInteger, type SsaOperand } from '@placement/ir';
import type { Emitter } from '../function/emitter.js';
import type { FunctionReader } from '../function/function-reader.js';
import { type Value } from '../function/value.js';
import type { LlvmType } from '../syntax/types.js';

export function extractLane(emit: Emitter, vector: Value, index: Value): Value {
  const type = elementTypeOf(emit, vector);
  const position = positionOf(emit, index);
  const constant = emit.ssa.integerOf(position);
  if (constant !== undefined) return { type, parts: [pick(emit, vector.parts, constant)] };
  const chosen = vector.parts.reduce((rest, part, lane) => emit.select(isLane(emit, position, lane), part, rest));
  return { type, parts: [chosen] };
}

export function insertLane(emit: Emitter, vector: Value, element: Value, index: Value): Value {
  if (element.type !== elementTypeOf(emit, vector)) {
    throw emit.error(`${element.type.name} is no lane of ${vector.type.name}`);
  }
  const position = positionOf(emit, index);
  const constant = emit.ssa.integerOf(position);
  const parts = vector.parts.map((part, lane) => {
    if (constant === undefined) return emit.select(isLane(emit, position, lane), element.parts[0], part);
    return lane === Number(constant) ? element.parts[0] : part;
  });
  return { type: vector.type, parts };
}

export function shuffle({ emit, types }: FunctionReader, left: Value, right: Value, mask: Value): Value {
  const element = elementTypeOf(emit, left);
  if (right.type !== left.type) throw emit.error(`cannot shuffle ${left.type.name} with ${right.type.name}`);
  elementTypeOf(emit, mask);
  const lanes = [...left.parts, ...right.parts];
  const parts = mask.parts.map((index) => {
    const constant = emit.ssa.isUndefined(index) ? -1n : emit.ssa.integerOf(index);
    if (constant === undefined) throw emit.error("a shuffle's mask is made of constant integers");
    return pick(emit, lanes, constant);
  });
  return { type: types.sequence('vector', element, parts.length), parts };
}

function elementTypeOf(emit: Emitter, { type }: Value): LlvmType {
  if (type.kind !== 'vector') throw emit.error(`expected a vector, but found ${type.name}`);
  return type.element;
}

/** The index, wide enough to tell all lanes apart. */
function positionOf(emit: Emitter, { type, parts }: Value): SsaOperand {
  if (type.kind !== 'scalar' || !isInteger(type.scalar)) throw emit.error(`${type.name} is no index of a lane`);
  return emit.resize(parts[0], bitsOf(type.scalar) > 32 ? 64 : 32);
}

function isLane(emit: Emitter, position: SsaOperand, lane: number): SsaOperand {
  return emit.compare('eq', position, emit.numberLike(position, lane));
}

function pick(emit: Emitter, lanes: readonly SsaOperand[], index: bigint): SsaOperand {
  return index >= 0 && index < lanes.length ? lanes[Number(index)] : emit.ssa.undefinedValue(emit.typeOf(lanes[0]));
}

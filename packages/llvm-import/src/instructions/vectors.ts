/** `extractelement`, `insertelement` and `shufflevector`. */
import { ANY_LANE, isInteger, type SsaOperand } from '@placement/ir';
import type { Emitter } from '../function/emitter.js';
import type { FunctionReader } from '../function/function-reader.js';
import { lanesOf } from '../function/lanes.js';
import type { Value } from '../function/value.js';
import { acceptMembers } from '../syntax/constants.js';
import { Token } from '../syntax/scanner.js';
import { type LlvmType, partTypesOf } from '../syntax/types.js';

const CONSTANT_MASK = "a shuffle's mask is made of constant integers";

export function extractLane(emit: Emitter, vector: Value, index: Value): Value {
  const type = elementTypeOf(emit, vector.type);
  return { type, parts: emit.intrinsic('extract_lane', [vector.parts[0], positionOf(emit, index)], partTypesOf(type)) };
}

export function insertLane(emit: Emitter, { type, parts }: Value, element: Value, index: Value): Value {
  if (element.type !== elementTypeOf(emit, type)) throw emit.error(`${element.type.name} is no lane of ${type.name}`);
  return { type, parts: [emit.apply('insert_lane', parts[0], element.parts[0], positionOf(emit, index))] };
}

/** A lane that is out of range holds anything. */
export function shuffle(emit: Emitter, left: Value, right: Value, mask: readonly number[]): Value {
  const { type } = left;
  if (type.kind !== 'vector') throw emit.error(`expected a vector, but found ${type.name}`);
  if (right.type !== type) throw emit.error(`cannot shuffle ${type.name} with ${right.type.name}`);
  const lanes = mask.map((lane) => (lane >= 0 && lane < 2 * type.count ? lane : ANY_LANE));
  return emit.asValue(emit.shuffle(left.parts[0], right.parts[0], lanes));
}

/** Reads `, type mask`. As a constant it would lose its undefined lanes. */
export function readMask({ scanner, module, emit }: FunctionReader): number[] {
  const type = module.typeAfterComma.read();
  if (type.kind !== 'vector') throw emit.error(`expected a vector, but found ${type.name}`);
  const acceptWord = (): number | undefined => {
    if (scanner.acceptWord('zeroinitializer')) return 0;
    return scanner.acceptWord('poison') || scanner.acceptWord('undef') ? ANY_LANE : undefined;
  };
  const each = acceptWord();
  if (each !== undefined) return new Array<number>(type.count).fill(each);
  const lanes: number[] = [];
  const readLane = (): void => {
    const lane = scanner.at(Token.Integer) ? Number(scanner.readName(Token.Integer, 'a lane')) : acceptWord();
    if (lane === undefined) throw emit.error(CONSTANT_MASK);
    lanes.push(lane);
  };
  if (!acceptMembers(module, type, readLane)) throw emit.error(CONSTANT_MASK);
  return lanes;
}

/** Of a constant expression. */
export function maskOf(emit: Emitter, { type, parts }: Value): number[] {
  elementTypeOf(emit, type);
  return lanesOf(emit, parts[0]).map((lane) => emit.ssa.numberOf(lane) ?? ANY_LANE);
}

function elementTypeOf(emit: Emitter, type: LlvmType): LlvmType {
  if (type.kind !== 'vector') throw emit.error(`expected a vector, but found ${type.name}`);
  return type.element;
}

function positionOf(emit: Emitter, { type, parts }: Value): SsaOperand {
  if (type.kind !== 'scalar' || !isInteger(type.scalar)) throw emit.error(`${type.name} is no index of a lane`);
  return emit.resize(parts[0], 64);
}

/** The operations that work lane by lane: arithmetic, comparisons, selects and casts. */
import {
  type BinaryOperator,
  bitsOf,
  type Conversion,
  FLOAT_PREDICATES,
  INTEGER_PREDICATES,
  isFloat,
  isInteger,
  isVector,
  laneCountOf,
  type Predicate,
  type SsaOperand,
  type Type,
} from '@placement/ir';
import { FLOAT_OPERATORS, INTEGER_OPERATORS, isForFloats, OP_NAMED } from '@placement/ir/internal';
import type { Emitter } from '../function/emitter.js';
import type { FunctionReader } from '../function/function-reader.js';
import type { Value } from '../function/value.js';
import { laneTypeOf, type LlvmType, partTypesOf } from '../syntax/types.js';

export type Cast = Conversion | 'ptrtoint' | 'ptrtoaddr' | 'inttoptr';
type Check = (from: Type, to: Type) => boolean;

const BINARY_OPERATORS: ReadonlySet<string> = new Set([...INTEGER_OPERATORS, ...FLOAT_OPERATORS]);

const widens: Check = (from, to) => isInteger(from) && isInteger(to) && bitsOf(from) < bitsOf(to);
const widensFloat: Check = (from, to) => isFloat(from) && isFloat(to) && bitsOf(from) < bitsOf(to);
const floatToInteger: Check = (from, to) => isFloat(from) && isInteger(to);
const pointerToInteger: Check = (from, to) => from === 'ptr' && isInteger(to);
export const CASTS: Readonly<Record<Cast, Check>> = {
  zext: widens,
  sext: widens,
  trunc: (from, to) => widens(to, from),
  fpext: widensFloat,
  fptrunc: (from, to) => widensFloat(to, from),
  fptosi: floatToInteger,
  fptoui: floatToInteger,
  sitofp: (from, to) => floatToInteger(to, from),
  uitofp: (from, to) => floatToInteger(to, from),
  ptrtoint: pointerToInteger,
  ptrtoaddr: pointerToInteger,
  inttoptr: (from, to) => pointerToInteger(to, from),
  bitcast: (from, to) => (from === 'ptr') === (to === 'ptr'),
};

export function isBinaryOperator(opcode: string): opcode is BinaryOperator {
  return BINARY_OPERATORS.has(opcode);
}

export function isCast(opcode: string): opcode is Cast {
  return Object.hasOwn(CASTS, opcode);
}

export function predicateOf(opcode: string, word: string): Predicate | undefined {
  if (opcode === 'fcmp') return FLOAT_PREDICATES.find((predicate) => predicate === `f${word}`);
  return INTEGER_PREDICATES.find((predicate) => predicate === word);
}

export function appliesTo(opcode: string, lane: Type): boolean {
  if (isForFloats(opcode)) return isFloat(lane);
  return opcode === 'icmp' ? !isFloat(lane) : isInteger(lane);
}

function requireLanes(emit: Emitter, opcode: string, { type }: Value): void {
  const lane = laneTypeOf(type);
  if (lane === undefined || !appliesTo(opcode, lane)) throw emit.error(`\`${opcode}\` does not apply to ${type.name}`);
}

export function binary(emit: Emitter, operator: BinaryOperator, left: Value, right: Value): Value {
  requireLanes(emit, operator, left);
  return { type: left.type, parts: [emit.binary(OP_NAMED[operator], left.parts[0], right.parts[0])] };
}

export function negate(emit: Emitter, value: Value): Value {
  requireLanes(emit, 'fneg', value);
  return { type: value.type, parts: [emit.negate(value.parts[0])] };
}

export function compare(reader: FunctionReader, opcode: string, word: string, left: Value, right: Value): Value {
  const { emit, types } = reader;
  requireLanes(emit, opcode, left);
  const type = types.shapedLike(left.type, types.boolean);
  const predicate = predicateOf(opcode, word);
  if (predicate === undefined) {
    if (opcode !== 'fcmp' || (word !== 'true' && word !== 'false')) throw emit.error(`unknown predicate \`${word}\``);
    return { type, parts: [emit.ssa.ofBits(partTypesOf(type)[0], word === 'true' ? 1n : 0n)] };
  }
  return { type, parts: [emit.compare(predicate, left.parts[0], right.parts[0])] };
}

export function select(emit: Emitter, condition: Value, whenTrue: Value, whenFalse: Value): Value {
  const type = whenTrue.type;
  const test = condition.type;
  const fits =
    test.kind === 'scalar' || (test.kind === 'vector' && type.kind === 'vector' && type.count === test.count);
  if (!fits || laneTypeOf(condition.type) !== 'i1' || whenFalse.type !== type) {
    throw emit.error(`${condition.type.name} cannot select between ${type.name} and ${whenFalse.type.name}`);
  }
  return {
    type,
    parts: whenTrue.parts.map((part, at) => emit.select(condition.parts[0], part, whenFalse.parts[at])),
  };
}

export function cast(emit: Emitter, opcode: Cast, value: Value, type: LlvmType): Value {
  const from = laneTypeOf(value.type);
  const to = laneTypeOf(type);
  if (from !== undefined && to !== undefined && CASTS[opcode](from, to)) {
    const [[part], [result]] = [value.parts, partTypesOf(type)];
    const given = emit.typeOf(part);
    if (opcode === 'bitcast') {
      if (bitsOf(given) === bitsOf(result)) return { type, parts: [emit.bitcast(part, result)] };
    } else if (isVector(given) === isVector(result) && laneCountOf(given) === laneCountOf(result)) {
      return { type, parts: [castPart(emit, opcode, part, result)] };
    }
  }
  throw emit.error(`\`${opcode}\` cannot turn ${value.type.name} into ${type.name}`);
}

export function castPart(emit: Emitter, opcode: Cast, part: SsaOperand, type: Type): SsaOperand {
  if (opcode === 'ptrtoint' || opcode === 'ptrtoaddr')
    return emit.resize(emit.asInteger(part), bitsOf(type) / laneCountOf(type));
  if (opcode === 'inttoptr') return emit.bitcast(emit.resize(part, 64), type);
  return emit.convert(OP_NAMED[opcode], part, type);
}

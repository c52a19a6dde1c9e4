/** Finds the expansion of an `llvm.*` function, and holds each call of it to the types that it takes and gives. */
import { isFloat, type Type } from '@placement/ir';
import { hide } from '../function/bits.js';
import type { FunctionReader } from '../function/function-reader.js';
import type { Value } from '../function/value.js';
import { binary, cast, compare, isBinaryOperator, isCast } from '../instructions/arithmetic.js';
import { laneTypeOf, partTypesOf, type LlvmType } from '../syntax/types.js';
import type { Expansion } from './expander.js';
import { FLOAT_INTRINSICS } from './floats.js';
import { INTEGER_INTRINSICS } from './integers.js';
import { SYSTEM_INTRINSICS } from './system.js';
import { VECTOR_INTRINSICS } from './vectors.js';

const EXPANSIONS: ReadonlyMap<string, Expansion> = new Map(
  Object.entries({ ...INTEGER_INTRINSICS, ...FLOAT_INTRINSICS, ...VECTOR_INTRINSICS, ...SYSTEM_INTRINSICS }),
);
/** They give no value, and only inform an optimiser or a debugger. */
const DROPPED_STEMS = [
  ...['lifetime.', 'dbg.', 'assume', 'prefetch', 'va_end', 'experimental.noalias.', 'invariant.end', 'var.annotation'],
  ...['sideeffect', 'donothing', 'fake.use', 'pseudoprobe', 'eh.unwind.init'],
];
const DROPPED = new RegExp(`^llvm.(?:${DROPPED_STEMS.join('|')})`.replaceAll('.', '\\.'));
const CONSTRAINED = 'constrained.';
const AFFIXES = /^llvm\.(?:experimental\.)?|(?:\.(?:v\d+)?[pif]\d+)+$/g;

export function isDropped(name: string): boolean {
  return DROPPED.test(name);
}

export interface IntrinsicCall {
  operands: Value[];
  /** Its metadata strings. */
  options: string[];
  type: LlvmType;
}

/** Gives `undefined` for an intrinsic that has no expansion. */
export function expandIntrinsic(reader: FunctionReader, name: string, call: IntrinsicCall): Value | undefined {
  const stem = name.replace(AFFIXES, '');
  if (!stem.startsWith(CONSTRAINED)) return expandPlain(reader, stem, call.operands, call.type);
  // The program reads or sets the floating-point environment. Hiding what goes in and what comes out keeps the
  // operation from being folded, dropped, or moved across the calls that do so.
  const operands = call.operands.map((operand) => hide(reader.emit, operand));
  const value = expandConstrained(reader, stem.slice(CONSTRAINED.length), { ...call, operands });
  return value && hide(reader.emit, value);
}

function expandConstrained(reader: FunctionReader, operation: string, call: IntrinsicCall): Value | undefined {
  const { operands, options, type } = call;
  const [left, right] = operands;
  if (isCast(operation) && operands.length === 1) return cast(reader.emit, operation, left, type);
  if (operands.length === 2 && left.type === right.type) {
    if (isBinaryOperator(operation)) return binary(reader.emit, operation, left, right);
    if (operation === 'fcmp' || operation === 'fcmps') return compare(reader, 'fcmp', options[0], left, right);
  }
  return expandPlain(reader, operation, operands, type);
}

function expandPlain(reader: FunctionReader, stem: string, given: Value[], type: LlvmType): Value | undefined {
  const expansion = EXPANSIONS.get(stem);
  if (expansion === undefined) return undefined;
  const emit = reader.emit;
  const operands = given.filter((operand) => expansion.ignores?.(operand) !== true);
  const letters = [...expansion.operands];
  if (operands.length >= letters.length && letters.every((letter, index) => suits(letter, operands[index].type))) {
    const parts = expansion.expand(reader, operands.slice(0, letters.length), type);
    const types = partTypesOf(type);
    if (parts.length === types.length && types.every((part, index) => emit.typeOf(parts[index]) === part)) {
      return { type, parts };
    }
  }
  const list = given.map((operand) => operand.type.name).join(', ');
  throw emit.error(`this intrinsic does not take (${list}) and give ${type.name}`);
}

function suits(letter: string, type: LlvmType): boolean {
  const lane = laneTypeOf(type);
  const family = letter.toLowerCase();
  if (lane === undefined || (family !== letter && type.kind !== 'vector')) return false;
  return family === 'a' || family === familyOf(lane);
}

function familyOf(type: Type): string {
  if (type === 'ptr') return 'p';
  return isFloat(type) ? 'f' : 'i';
}

/**
 * The closed list of `llvm.*` functions: each is expanded, dropped as changing no behaviour, or else refused. Each call
 * of an expanded one is held to the types that it takes and gives.
 */
import { isFloat, type ModuleError, type TargetName, type Type } from '@placement/ir';
import { hide } from '../function/bits.js';
import type { FunctionReader } from '../function/function-reader.js';
import type { LifetimeMarker } from '../function/lifetimes.js';
import type { Value } from '../function/value.js';
import { binary, cast, compare, isBinaryOperator, isCast } from '../instructions/arithmetic.js';
import { laneTypeOf, partTypesOf, type LlvmType } from '../syntax/types.js';
import { BLOCK_MEMORY_INTRINSICS } from './block-memory.js';
import type { Expansion } from './expander.js';
import { FLOAT_INTRINSICS } from './floats.js';
import { INTEGER_INTRINSICS } from './integers.js';
import { LIBRARY_INTRINSICS } from './library.js';
import { processorExpansionOf } from './processor.js';
import { registerAccess } from './registers.js';
import { SYSTEM_INTRINSICS } from './system.js';
import { VECTOR_INTRINSICS } from './vectors.js';

const SCALAR_TABLES = [INTEGER_INTRINSICS, FLOAT_INTRINSICS, SYSTEM_INTRINSICS, LIBRARY_INTRINSICS];
const TABLES = [...SCALAR_TABLES, VECTOR_INTRINSICS, BLOCK_MEMORY_INTRINSICS];
/** They give no value, and only inform an optimiser, a profiler, the cache or a debugger. Debug notes read `dbg.*`. */
const DROPPED_STEMS = [
  ...['dbg.value', 'dbg.declare', 'dbg.assign', 'dbg.label', 'dbg.addr', 'assume'],
  ...['va_end', 'experimental.noalias.scope.decl', 'invariant.end', 'var.annotation', 'sideeffect'],
  ...['donothing', 'fake.use', 'pseudoprobe', 'aarch64.prefetch'],
];
const TYPE_SUFFIXES = String.raw`(?:\.(?:v\d+)?[pif]\d+)`;
const DROPPED = new RegExp(`^llvm\\.(?:${DROPPED_STEMS.join('|').replaceAll('.', '\\.')})${TYPE_SUFFIXES}*$`);
const AFFIXES = new RegExp(`^llvm\\.(?:experimental\\.)?|${TYPE_SUFFIXES}+$`, 'g');
const CONSTRAINED = 'constrained.';
const LIFETIME = /^llvm\.lifetime\.(start|end)(?:\.p0)?$/;
const REGISTER_ACCESSES = ['read_register', 'read_volatile_register', 'write_register'];

export function isDropped(name: string): boolean {
  return DROPPED.test(name);
}

export function markerNamed(name: string): LifetimeMarker | undefined {
  const kind = LIFETIME.exec(name)?.[1];
  return kind === undefined ? undefined : kind === 'start' ? 'lifetime_start' : 'lifetime_end';
}

export interface IntrinsicCall {
  operands: Value[];
  /** Its metadata strings. */
  options: string[];
  type: LlvmType;
}

type CallExpander = (reader: FunctionReader, call: IntrinsicCall) => Value;

/** Gives `undefined` for an intrinsic that has no expansion. */
export function expanderOf(name: string, target?: TargetName): CallExpander | undefined {
  const stem = name.replace(AFFIXES, '');
  if (REGISTER_ACCESSES.includes(stem)) {
    return (reader, call) =>
      expandChecked(reader, registerAccess(reader, call.options.at(0) ?? '', stem === 'write_register'), call);
  }
  if (!stem.startsWith(CONSTRAINED)) return plainExpanderOf(stem, target);
  const operation = stem.slice(CONSTRAINED.length);
  const expand = plainExpanderOf(operation, undefined) ?? instructionExpanderOf(operation);
  if (expand === undefined) return undefined;
  // The program reads or sets the floating-point environment. Hiding what goes in and what comes out keeps the
  // operation from being folded, dropped, or moved across the calls that do so.
  return (reader, call) => {
    const operands = call.operands.map((operand) => hide(reader.emit, operand));
    return hide(reader.emit, expand(reader, { ...call, operands }));
  };
}

function plainExpanderOf(stem: string, target: TargetName | undefined): CallExpander | undefined {
  const expansion = TABLES.find((table) => Object.hasOwn(table, stem))?.[stem] ?? processorExpansionOf(stem, target);
  return expansion && ((reader, call) => expandChecked(reader, expansion, call));
}

/** For the constrained intrinsics that stand for instructions. */
function instructionExpanderOf(opcode: string): CallExpander | undefined {
  if (isCast(opcode)) return (reader, call) => cast(reader.emit, opcode, alike(reader, call, 1)[0], call.type);
  if (!isBinaryOperator(opcode) && opcode !== 'fcmp' && opcode !== 'fcmps') return undefined;
  return (reader, call) => {
    const [left, right] = alike(reader, call, 2);
    if (isBinaryOperator(opcode)) return binary(reader.emit, opcode, left, right);
    const result = compare(reader, 'fcmp', call.options[0], left, right);
    if (opcode === 'fcmps')
      left.parts.forEach((part, lane) => reader.emit.intrinsic('raise_unordered', [part, right.parts[lane]]));
    return result;
  };
}

function alike(reader: FunctionReader, call: IntrinsicCall, count: number): Value[] {
  const { operands } = call;
  if (operands.length !== count || operands[0].type !== operands[count - 1].type) throw wrongTypes(reader, call);
  return operands;
}

function wrongTypes({ emit }: FunctionReader, { operands, type }: IntrinsicCall): ModuleError {
  const list = operands.map((operand) => operand.type.name).join(', ');
  return emit.error(`this intrinsic does not take (${list}) and give ${type.name}`);
}

function expandChecked(reader: FunctionReader, expansion: Expansion, call: IntrinsicCall): Value {
  const { emit } = reader;
  const { type } = call;
  const operands = call.operands.filter((operand) => expansion.ignores?.(operand) !== true);
  const letters = [...expansion.operands];
  if (operands.length >= letters.length && letters.every((letter, index) => suits(letter, operands[index].type))) {
    const parts = expansion.expand(reader, operands.slice(0, letters.length), type);
    const types = partTypesOf(type);
    if (parts.length === types.length && types.every((part, index) => emit.typeOf(parts[index]) === part)) {
      return { type, parts };
    }
  }
  throw wrongTypes(reader, call);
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

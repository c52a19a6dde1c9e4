/**
 * The closed list of `llvm.*` functions: each is expanded, dropped as changing no behaviour, left to its target, or
 * else refused. Each call of an expanded one is held to the types that it takes and gives.
 */
import { isFloat, type ModuleError, type SsaOperand, type TargetName, type Type } from '@placement/ir';
import { hide } from '../function/bits.js';
import type { FunctionReader } from '../function/function-reader.js';
import { byLane } from '../function/by-lane.js';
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
  if (!stem.startsWith(CONSTRAINED)) return plainExpanderOf(stem, target) ?? leftToTarget(name, target);
  const operation = stem.slice(CONSTRAINED.length);
  const expand = plainExpanderOf(operation, undefined) ?? instructionExpanderOf(operation);
  if (expand === undefined) return undefined;
  // The program reads or sets the floating-point environment. Hiding what goes in and what comes out keeps the
  // operation from being folded, dropped, or moved across the calls that do so. A vector's lanes go one by one,
  // since its register may have more, which would raise exceptions of their own.
  return (reader, call) => {
    const parts = byLane(reader, call.operands, call.type, (lanes, type) => {
      const operands = lanes.map((operand) => hide(reader.emit, operand));
      return hide(reader.emit, expand(reader, { ...call, operands, type })).parts;
    });
    return checked(reader, call, parts);
  };
}

function leftToTarget(name: string, target: TargetName | undefined): CallExpander | undefined {
  if (!name.startsWith(`llvm.${target === 'x86_64' ? 'x86' : target}.`)) return undefined;
  return ({ emit }, { operands, type }) => {
    const parts = partTypesOf(type).map((part) => emit.ssa.addLocal(part));
    emit.targetIntrinsic(
      parts,
      name.slice('llvm.'.length),
      operands.flatMap((operand) => operand.parts),
    );
    return { type, parts };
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
    if (opcode === 'fcmps') reader.emit.intrinsic('raise_unordered', [left.parts[0], right.parts[0]]);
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
  const operands = call.operands.filter((operand) => expansion.ignores?.(operand) !== true);
  const letters = [...expansion.operands];
  if (operands.length < letters.length || !letters.every((letter, index) => suits(letter, operands[index].type))) {
    throw wrongTypes(reader, call);
  }
  return checked(reader, call, expansion.expand(reader, operands.slice(0, letters.length), call.type));
}

function checked(reader: FunctionReader, call: IntrinsicCall, parts: readonly SsaOperand[]): Value {
  const types = partTypesOf(call.type);
  if (parts.length !== types.length || types.some((part, index) => reader.emit.typeOf(parts[index]) !== part)) {
    throw wrongTypes(reader, call);
  }
  return { type: call.type, parts };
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

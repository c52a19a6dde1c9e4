/**
 * Turns an LLVM signature into one of scalars and vectors that fit a register, and values into and out of those.
 *
 * clang has already done most of the C ABI. What is left is what llc does: an integer of more than 64 bits is cut into
 * words, and an array on AArch64 takes consecutive registers or none. Vectors of neither 8 nor 16 bytes and large
 * results have no form here that C code would understand, so they get a
 * private one (lane by lane, and through a hidden pointer), which is sound only where both sides are in this module.
 */
import { bitsOf, integerType, isFloat, isVector, laneCountOf, laneTypeOf, Op, withLanesOf } from '@placement/ir';
import type { Passed, Passing, Signature, SsaOperand, TargetName, Type } from '@placement/ir';
import type { AbiAttributes, Attributed } from '../syntax/attributes.js';
import { partTypesOf, type LlvmType } from '../syntax/types.js';
import { regroup } from './bits.js';
import type { Emitter } from './emitter.js';
import { lanesOf, vectorOf } from './lanes.js';
import type { ScalarOrValue } from './value.js';

export interface Convention {
  readonly signature: Signature;
  readonly result: Attributed;
  /** The first parameter is a hidden pointer to the result. */
  readonly resultInMemory: boolean;
  /** A value travels through the caller's frame, which LLVM's `tail` marker allows. */
  readonly usesCallersFrame: boolean;
  /** Set for a private convention: the error to give if code outside the module could meet it. */
  readonly privateBecause: string | undefined;
}

const DIRECT: Passing = { kind: 'direct' };
const INTEGER_RESULT_REGISTERS = 2;

export function newConvention(
  target: TargetName | undefined,
  result: Attributed,
  parameters: readonly Attributed[],
  variadic: boolean,
): Convention {
  const isAarch64 = target === 'aarch64';
  const results = carriersOf(result.type).map((type) => ({ type, passing: extensionOf(type, result) }));
  const floats = results.filter(({ type }) => takesFloatRegister(type)).length;
  const resultInMemory = floats > (isAarch64 ? 4 : 2) || results.length - floats > INTEGER_RESULT_REGISTERS;
  const passed = parameters.flatMap((parameter) => passParameter(isAarch64, parameter));
  if (resultInMemory) passed.unshift({ type: 'ptr', passing: DIRECT });
  const foreign = [result, ...parameters].find(({ type }) => hasPrivateVector(type, isAarch64));
  // On x86_64, LLVM's callers expect a `coldcc` function to keep nearly every register.
  let subject: string | false = result.attributes.convention === 'cold' && !isAarch64 && 'the convention `coldcc`';
  if (foreign) subject = `passing a ${foreign.type.name} by value`;
  else if (resultInMemory) subject = `returning a ${result.type.name} by value`;
  const signature: Signature = { parameters: passed, results: resultInMemory ? [] : results, variadic };
  const { convention } = result.attributes;
  return {
    signature: convention === undefined || convention === 'cold' ? signature : { ...signature, convention },
    result,
    resultInMemory,
    usesCallersFrame: resultInMemory || parameters.some(({ attributes }) => attributes.byValue !== undefined),
    privateBecause: subject
      ? `${subject} is not supported, except in direct calls of a static function with fixed parameters`
      : undefined,
  };
}

function passParameter(isAarch64: boolean, parameter: Attributed): Passed[] {
  const { type, attributes } = parameter;
  if (attributes.resultAddress) return [{ type: 'ptr', passing: { kind: 'resultAddress' } }];
  if (attributes.byValue !== undefined) {
    const align = attributes.align ?? attributes.byValue.align;
    return [{ type: 'ptr', passing: { kind: 'stackCopy', size: attributes.byValue.size, align } }];
  }
  const carriers = carriersOf(type);
  const passed = carriers.map((carrier) => ({ type: carrier, passing: extensionOf(carrier, parameter) }));
  const isDoubleWord = type.kind === 'scalar' && carriers.length === 2;
  const isBlock = isAarch64 && type.kind === 'array' && carriers.length > 0 && !hasPrivateVector(type, isAarch64);
  if (isDoubleWord || (isBlock && carriers.every((carrier) => carrier === carriers[0]))) {
    const align = isDoubleWord ? 16 : Math.min(Math.max(attributes.stackAlign ?? type.align, 8), 16);
    passed[0].passing = { kind: 'group', count: carriers.length, align };
  }
  return passed;
}

function extensionOf(carrier: Type, { attributes }: Attributed): Passing {
  if (attributes.extension === undefined || bitsOf(carrier) >= 32) return DIRECT;
  return { kind: 'extended', signed: attributes.extension === 'signext' };
}

export function takesFloatRegister(carrier: Type): boolean {
  return isFloat(carrier) || isVector(carrier);
}

/** Two or four integers in less than 8 bytes. On AArch64, llc widens the lanes to fill them. */
function isShortVector(type: Type): boolean {
  return type === 'v4i8' || type === 'v2i8' || type === 'v2i16';
}

/** The vector as which one travels, unless it goes lane by lane. */
function vectorFor(type: Type): Type | undefined {
  if (isShortVector(type)) return withLanesOf(type, integerType(64 / laneCountOf(type)));
  return isVector(type) && (bitsOf(type) === 64 || bitsOf(type) === 128) ? type : undefined;
}

function hasPrivateVector(type: LlvmType, isAarch64: boolean): boolean {
  if (type.kind === 'scalar') return false;
  return partTypesOf(type).some((part) => (isShortVector(part) ? !isAarch64 : isVector(part) && !vectorFor(part)));
}

function wordsIn(type: Type): number {
  return isFloat(type) ? 1 : Math.ceil(bitsOf(type) / 64);
}

/** The scalars and vectors in which a value of the type travels. */
function carriersOf(type: LlvmType): Type[] {
  return partTypesOf(type).flatMap((part) => {
    const lane = laneTypeOf(part);
    return vectorFor(part) ?? new Array<Type>(laneCountOf(part) * wordsIn(lane)).fill(wordsIn(lane) > 1 ? 'i64' : lane);
  });
}

/** Appends the carriers of the value. */
export function pack(emit: Emitter, value: ScalarOrValue, attributes: AbiAttributes, carriers: SsaOperand[]): void {
  if (typeof value === 'number') return packScalar(emit, value, attributes, carriers);
  for (const part of value.parts) {
    const vector = vectorFor(emit.typeOf(part));
    if (vector !== undefined) carriers.push(emit.resize(part, bitsOf(laneTypeOf(vector))));
    else for (const lane of lanesOf(emit, part)) packScalar(emit, lane, attributes, carriers);
  }
}

function packScalar(emit: Emitter, part: SsaOperand, attributes: AbiAttributes, carriers: SsaOperand[]): void {
  const words = wordsIn(emit.typeOf(part));
  if (words === 1) carriers.push(part);
  else {
    const whole = emit.resize(part, words * 64, attributes.extension === 'signext' ? Op.Sext : Op.Zext);
    carriers.push(...regroup(emit, [whole], 'i64', words));
  }
}

/** Takes the carriers of a value of the type off the front of `carriers`. */
export function unpack(emit: Emitter, type: LlvmType, carriers: SsaOperand[]): ScalarOrValue {
  if (type.kind === 'scalar' && type.size <= 8) return carriers.splice(0, 1)[0];
  const parts = partTypesOf(type).map((part) => {
    const lane = laneTypeOf(part);
    if (vectorFor(part) !== undefined) return emit.resize(carriers.splice(0, 1)[0], bitsOf(lane));
    const takeLane = (): SsaOperand => regroup(emit, carriers.splice(0, wordsIn(lane)), lane, 1)[0];
    return isVector(part) ? vectorOf(emit, part, Array.from({ length: laneCountOf(part) }, takeLane)) : takeLane();
  });
  return { type, parts };
}

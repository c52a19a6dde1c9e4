import type { Call, Operand, Type } from '@placement/ir';
import { NO_ATTRIBUTES } from '../syntax/attributes.js';
import { conventionOf, pack, unpack, type Attributed } from './convention.js';
import type { FunctionReader } from './function-reader.js';
import { loadValue } from './transfers.js';
import type { Value } from './value.js';

export interface Argument extends Attributed {
  readonly value: Value;
}

/** Calls by the convention of the arguments' own types, as C without prototypes needs. */
export function emitCall(
  { emit, module }: FunctionReader,
  callee: Operand,
  list: readonly Argument[],
  result: Attributed,
  { variadic, markedTail }: { variadic: boolean; markedTail: boolean },
): { call: Call; value: Value } {
  const { signature, resultInMemory, privateBecause } = conventionOf(module, result, list, variadic);
  if (privateBecause !== undefined) {
    if (variadic || typeof callee === 'number' || callee.kind !== 'symbol') throw emit.error(privateBecause);
    module.symbols.requireInternal(callee.symbol, privateBecause, emit.position);
  }
  const carriers: Operand[] = resultInMemory ? [emit.reserve(result.type.size, result.type.align)] : [];
  let tail = markedTail && !resultInMemory;
  for (let index = 0; index < list.length; index++) {
    const { value, attributes } = list[index];
    pack(emit, value, attributes, carriers);
    // LLVM's marker allows such an argument to point into the caller's frame.
    if (attributes.byValue !== undefined) tail = false;
  }
  const results = emit.newLocals(signature.results);
  const position = emit.position;
  const call: Call = {
    kind: 'call',
    results,
    callee,
    arguments: carriers.slice(),
    signature,
    tail,
    returnsTwice: false,
    position,
  };
  emit.instructions.push(call);
  const value = resultInMemory
    ? loadValue(emit, result.type, carriers[0], 'plain')
    : unpack(emit, result.type, results.slice());
  return { call, value };
}

/** Calls a function of the system's libraries, and declares it. `result` is left out for `void`. */
export function callLibrary(
  reader: FunctionReader,
  name: string,
  operands: readonly Operand[],
  result?: Type,
): { call: Call; value: Value } {
  const { emit, module, types } = reader;
  const list = operands.map((operand) => {
    const type = types.scalar(emit.typeOf(operand));
    return { type, attributes: NO_ATTRIBUTES, value: { type, parts: [operand] } };
  });
  const callee = module.symbols.libraryFunction(name, emit.position);
  const type = result === undefined ? types.void : types.scalar(result);
  return emitCall(reader, callee, list, { type, attributes: NO_ATTRIBUTES }, { variadic: false, markedTail: false });
}

import { type BlockId, type SsaOperand, StepTrait, type Type } from '@placement/ir';
import { type Attributed, attributed } from '../syntax/attributes.js';
import { type Convention, pack, unpack } from './convention.js';
import { moveRestToEdge } from './edges.js';
import type { FunctionReader } from './function-reader.js';
import { nameOfCallee } from './reachable.js';
import { loadValue } from './transfers.js';
import type { ScalarOrValue } from './value.js';

export interface Arguments {
  readonly parameters: readonly Attributed[];
  readonly values: readonly ScalarOrValue[];
}

/** The convention is that of the arguments' own types, as C without prototypes needs. An invoke has `targets`. */
export function emitCall(
  reader: FunctionReader,
  callee: SsaOperand,
  { parameters, values }: Arguments,
  { signature, result, resultInMemory, privateBecause }: Convention,
  traits: StepTrait,
  targets?: readonly BlockId[],
): ScalarOrValue | undefined {
  const { emit, module } = reader;
  if (privateBecause !== undefined) {
    const name = nameOfCallee(emit.ssa, callee);
    if (signature.variadic || name === '') throw emit.error(privateBecause);
    module.symbols.requireInternal(name, privateBecause, emit.position);
  }
  const carriers: SsaOperand[] = [];
  if (resultInMemory) carriers.push(emit.reserve(result.type.size, result.type.align));
  for (let index = 0; index < values.length; index++) pack(emit, values[index], parameters[index].attributes, carriers);
  const results = emit.newLocals(signature.results);
  emit.call(results, callee, carriers, signature, traits, targets);
  if (result.type === module.types.void) return undefined;
  const call = emit.latest;
  const value = resultInMemory
    ? loadValue(emit, result.type, carriers[0], 'plain')
    : unpack(emit, result.type, results);
  if (targets !== undefined) moveRestToEdge(reader, call, targets[0]);
  return value;
}

/** Calls a function of the system's libraries, and declares it. `result` is left out for `void`. */
export function callLibrary(
  reader: FunctionReader,
  name: string,
  values: readonly SsaOperand[],
  result?: Type,
  traits = StepTrait.None,
): readonly SsaOperand[] {
  const { emit, module, types } = reader;
  const parameters = values.map((value) => attributed(types.of(emit.typeOf(value))));
  const convention = module.conventionOf(attributed(result ? types.of(result) : types.void), parameters, false);
  module.symbols.needLibraryFunction(name, emit.position);
  const value = emitCall(reader, emit.ssa.symbol(name), { parameters, values }, convention, traits);
  return value === undefined ? [] : emit.asValue(value).parts;
}

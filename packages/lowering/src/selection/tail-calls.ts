import type { BlockId, Call, FunctionDefinition, Operand, Passed, Return } from '@placement/ir';

/** The block's last instruction, if it is a `tail` call after which the function only returns what the call gave. */
export function tailCallOf(definition: FunctionDefinition, block: BlockId): Call | undefined {
  const { instructions, terminator } = definition.blocks[block];
  if (terminator.kind !== 'return') return undefined;
  const call = instructions.at(-1);
  if (call?.kind !== 'call' || !call.tail || call.returnsTwice) return undefined;
  return returnsAsGiven(definition, call, terminator) ? call : undefined;
}

function returnsAsGiven(definition: FunctionDefinition, call: Call, { values }: Return): boolean {
  const { parameters, results } = definition.signature;
  // Some conventions return the result's address too, which the callee does only if it has the same one.
  const own = parameters.findIndex(isResultAddress);
  const given = call.signature.parameters.findIndex(isResultAddress);
  if (own >= 0 && (given < 0 || call.arguments[given] !== definition.parameters[own])) return false;
  const isPassedOn = (value: Operand, index: number): boolean =>
    value === call.results[index] && isWidenedAsNeeded(call.signature.results[index], results[index]);
  return values.every(isPassedOn);
}

function isResultAddress({ passing }: Passed): boolean {
  return passing.kind === 'resultAddress';
}

function isWidenedAsNeeded({ passing: given }: Passed, { passing: needed }: Passed): boolean {
  return needed.kind !== 'extended' || (given.kind === 'extended' && given.signed === needed.signed);
}

import { NONE } from '@placement/contracts';
import { Op, type Passed, type Signature, type SsaFunction, type StepId, StepTrait } from '@placement/ir';

/** The step before the terminator, if it is a `tail` call after which the function only returns what the call gave. */
export function tailCallBefore(ssa: SsaFunction, terminator: StepId): StepId {
  const call = ssa.opOf(terminator) === Op.Return ? ssa.previous(terminator) : NONE;
  if (call === NONE || ssa.opOf(call) !== Op.Call) return NONE;
  if (!ssa.hasTrait(call, StepTrait.Tail) || ssa.hasTrait(call, StepTrait.ReturnsTwice)) return NONE;
  return keepsAlike(ssa.signature, ssa.signatureOf(call)) && returnsAsGiven(ssa, call, terminator) ? call : NONE;
}

/** The callee must keep what this function has promised to, and the epilogue must restore no argument's register. */
function keepsAlike({ convention }: Signature, callee: Signature): boolean {
  const keepsArguments =
    convention === 'preserve_most' || convention === 'preserve_all' || convention === 'preserve_every';
  return convention === callee.convention && !keepsArguments;
}

function returnsAsGiven(ssa: SsaFunction, call: StepId, exit: StepId): boolean {
  const { parameters, results } = ssa.signature;
  const callee = ssa.signatureOf(call);
  // Some conventions return the result's address too, which the callee does only if it has the same one.
  const own = parameters.findIndex(isResultAddress);
  const given = callee.parameters.findIndex(isResultAddress);
  if (own >= 0 && (given < 0 || ssa.operand(call, given) !== ssa.parameters[own])) return false;
  for (let index = 0; index < ssa.operandCount(exit); index++) {
    if (index >= ssa.resultCount(call) || ssa.operand(exit, index) !== ssa.resultAt(call, index)) return false;
    if (!isWidenedAsNeeded(callee.results[index], results[index])) return false;
  }
  return true;
}

function isResultAddress({ passing }: Passed): boolean {
  return passing.kind === 'resultAddress';
}

function isWidenedAsNeeded({ passing: given }: Passed, { passing: needed }: Passed): boolean {
  return needed.kind !== 'extended' || (given.kind === 'extended' && given.signed === needed.signed);
}

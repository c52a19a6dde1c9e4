/** The entry, calls and returns. */
import { Constraint, NONE, type ValueId } from '@placement/contracts';
import { isLocal, type Passed, type SsaOperand, type StepId, StepTrait } from '@placement/ir';
import { Base, memory, register, symbol } from '@placement/machine-ir';
import { type ArgumentPlan, Incoming, planArguments, type Selection } from '@placement/select';
import { ARGUMENTS, RA, RESULTS } from './machine.js';
import { CALL, JALR, RET, STORE } from './opcodes.js';
import { extended, refuse, requireInteger, valueFor } from './values.js';

export function selectEntry(selection: Selection): void {
  const { header, signature } = selection.ssa;
  if (header.framePointer !== undefined) refuse(selection, '`frame_pointer`');
  if (header.probeStack) refuse(selection, '`probe_stack`');
  const incoming = new Incoming(selection, plan(selection, signature.parameters));
  selection.code.begin('entry');
  // No parameter is a copy or shares its word, so none is left to fetch.
  incoming.define();
}

export function selectCall(selection: Selection, call: StepId): void {
  const { ssa, code, assembly } = selection;
  if (ssa.hasTrait(call, StepTrait.Safepoint)) refuse(selection, 'a safepoint');
  const { parameters, results } = ssa.signatureOf(call);
  const { places, stackSize } = plan(selection, parameters);
  const sent = parameters.map((passed, index) => widened(selection, ssa.operand(call, index), passed));
  selection.frame.noteCall(stackSize);
  places.forEach(({ register, offset }, index) => {
    if (register === NONE) code.emit(STORE(8), memory(Base.Outgoing, NONE, offset), sent[index]);
  });

  const callee = ssa.calleeOf(call);
  const constant = isLocal(callee) ? undefined : ssa.constantOf(callee);
  if (constant?.kind === 'symbol' && constant.offset === 0 && !assembly.isCalledThroughTable(constant.symbol)) {
    code.emit(CALL, symbol(assembly.localLabelOf(constant.symbol)), register(RA));
  } else code.emit(JALR, valueFor(selection, callee), register(RA));
  places.forEach(({ register }, index) => register !== NONE && code.use(sent[index], Constraint.Fixed, register));
  checkResults(selection, results);
  ssa.resultsOf(call).forEach((result, index) => {
    if (selection.isNeeded(result)) code.def(selection.valueOf(result), Constraint.Fixed, RESULTS.integer[index]);
  });
}

export function selectReturn(selection: Selection, step: StepId): void {
  const { ssa, code } = selection;
  checkResults(selection, ssa.signature.results);
  const sent = ssa.signature.results.map((passed, index) => widened(selection, ssa.operand(step, index), passed));
  code.emit(RET, register(RA));
  sent.forEach((value, index) => code.use(value, Constraint.Fixed, RESULTS.integer[index]));
}

function plan(selection: Selection, list: readonly Passed[], convention = ARGUMENTS): ArgumentPlan {
  for (const { type, passing } of list) {
    requireInteger(selection, type);
    if (passing.kind !== 'direct' && passing.kind !== 'extended') refuse(selection, 'passing an aggregate');
  }
  return planArguments(list, convention);
}

function checkResults(selection: Selection, results: readonly Passed[]): void {
  if (plan(selection, results, RESULTS).stackSize > 0) refuse(selection, 'more than two results');
}

/** The convention fills each register, and with the sign of any 32-bit value. */
function widened(selection: Selection, operand: SsaOperand, { type, passing }: Passed): ValueId {
  return extended(selection, operand, type === 'i32' || (passing.kind === 'extended' && passing.signed));
}

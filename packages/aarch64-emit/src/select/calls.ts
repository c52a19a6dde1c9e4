/** Calls and returns under AAPCS64, where a variadic argument travels as any other does. */
import { Constraint, NONE, type ValueId } from '@placement/contracts';
import { bitsOf, isLocal, type Passed, type Signature, type SsaOperand, type StepId, StepTrait } from '@placement/ir';
import { type Argument, Base, memory, register, symbol } from '@placement/machine-ir';
import { type ArgumentPlan, type CodeWriter, planArguments, type Selection } from '@placement/select';
import { AAPCS64, planSignature, STACK_ALIGN } from '../conventions.js';
import { reservedBy } from '../machine.js';
import { W, X, X30 } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { TAIL_CALLEE } from '../registers.js';
import { memoryForRun } from './addresses.js';
import { copyBytes, INLINE_BYTES } from './block-memory.js';
import { extended } from './extension.js';
import { emitStore, storeTo } from './memory.js';
import { requireUnreserved } from './named-registers.js';
import { integerValue, valueFor } from './values.js';

export function planParameters(selection: Selection, signature: Signature): ArgumentPlan {
  if (signature.variadic && signature.convention === 'win64') {
    throw selection.refusal('variadic `ms_abi` (`win64`) is not supported on AArch64');
  }
  const plan = planSignature(signature);
  if (plan.stackAlign > STACK_ALIGN) throw selection.refusal('AAPCS64 aligns a stack argument to at most 16 bytes');
  return unreserved(selection, plan, 'an argument');
}

function planResults(selection: Selection, results: readonly Passed[]): ArgumentPlan {
  const plan = planArguments(results, AAPCS64);
  if (plan.stackSize > 0) throw selection.refusal('AArch64 returns at most eight results of each class');
  return unreserved(selection, plan, 'a result');
}

function unreserved(selection: Selection, plan: ArgumentPlan, user: string): ArgumentPlan {
  if (selection.ssa.header.reservedRegisters === undefined) return plan;
  const needed = plan.places.map((place) => place.register);
  requireUnreserved(selection, needed, user);
  return plan;
}

/** For an invoke too. */
export function selectCall(selection: Selection, call: StepId): void {
  const { ssa, code } = selection;
  const signature = ssa.signatureOf(call);
  const plan = planParameters(selection, signature);
  const { places } = planResults(selection, signature.results);
  selection.frame.noteCall(plan.stackSize);
  if (plan.stackSize > 0) storeArguments(selection, call, plan);
  const sent = inRegisters(selection, call, signature.parameters, plan);
  const callee = symbolOf(selection, call);
  if (callee === undefined) code.emit(rows.BLR, valueFor(selection, ssa.calleeOf(call)), X30);
  else code.emit(rows.BL, callee, X30);
  // `longjmp` comes back by an indirect jump.
  if (selection.marksTargets && ssa.hasTrait(call, StepTrait.ReturnsTwice)) code.line(rows.BTI_JUMP);
  send(code, sent, plan);
  for (let index = 0; index < ssa.resultCount(call); index++) {
    const result = ssa.resultAt(call, index);
    if (selection.isNeeded(result)) code.def(selection.valueOf(result), Constraint.Fixed, places[index].register);
  }
}

export function selectTailCall(selection: Selection, call: StepId): boolean {
  const { ssa, code } = selection;
  const signature = ssa.signatureOf(call);
  const plan = planParameters(selection, signature);
  const callee = symbolOf(selection, call);
  if (plan.stackSize > 0 || (callee === undefined && reservedBy(ssa.header).includes(TAIL_CALLEE))) return false;
  const sent = inRegisters(selection, call, signature.parameters, plan);
  if (callee === undefined) {
    const address = valueFor(selection, ssa.calleeOf(call));
    send(code.emit(rows.TAIL_BR, register(TAIL_CALLEE), X30), sent, plan);
    code.use(address, Constraint.Fixed, TAIL_CALLEE);
  } else send(code.emit(rows.TAIL_B, callee, X30), sent, plan);
  return true;
}

export function selectReturn(selection: Selection, step: StepId): void {
  const { results } = selection.ssa.signature;
  const plan = planResults(selection, results);
  const sent = inRegisters(selection, step, results, plan);
  send(selection.code.emit(rows.RET, X30), sent, plan);
}

/** The linker sends a branch to a preemptible symbol through the PLT, whose lazy binding knows only plain C. */
function symbolOf({ ssa, assembly }: Selection, call: StepId): Argument | undefined {
  const callee = ssa.calleeOf(call);
  const constant = isLocal(callee) ? undefined : ssa.constantOf(callee);
  if (constant?.kind !== 'symbol' || constant.offset !== 0) return undefined;
  const name = constant.symbol;
  const isPlain = ssa.signatureOf(call).convention === undefined;
  const readsTable = isPlain ? assembly.isCalledThroughTable(name) : assembly.isBoundByLoader(name);
  return readsTable ? undefined : symbol(assembly.localLabelOf(name));
}

/** C's `bool` fills its byte, whatever the signature says. */
function widened(selection: Selection, operand: SsaOperand, { type, passing }: Passed): ValueId | undefined {
  if ((passing.kind !== 'extended' && type !== 'i1') || bitsOf(type) >= 32) return undefined;
  return extended(selection, W, operand, passing.kind === 'extended' && passing.signed);
}

/** The value of each of the step's operands that travels in a register, and `NONE` for the others. */
function inRegisters(selection: Selection, step: StepId, passed: readonly Passed[], plan: ArgumentPlan): ValueId[] {
  const { ssa } = selection;
  const sent = new Array<ValueId>(ssa.argumentCount(step));
  for (let index = 0; index < sent.length; index++) {
    const operand = ssa.operand(step, index);
    if (plan.places[index].register === NONE) sent[index] = NONE;
    else {
      const wide = widened(selection, operand, passed[index]);
      sent[index] = wide ?? (ssa.isUndefined(operand) ? NONE : valueFor(selection, operand));
    }
  }
  return sent;
}

function send(code: CodeWriter, sent: readonly ValueId[], { places }: ArgumentPlan): void {
  for (let index = 0; index < sent.length; index++) {
    if (sent[index] !== NONE) code.use(sent[index], Constraint.Fixed, places[index].register);
  }
}

function storeArguments(selection: Selection, call: StepId, plan: ArgumentPlan): void {
  selection.ssa.argumentsOf(call).forEach((operand, index) => {
    if (plan.places[index].register !== NONE) return;
    const passed = selection.ssa.signatureOf(call).parameters[index];
    const place = memory(Base.Outgoing, NONE, plan.places[index].offset);
    if (passed.passing.kind === 'stackCopy') return copyArgument(selection, place, operand, passed.passing.size);
    const wide = widened(selection, operand, passed);
    if (wide === undefined) storeTo(selection, place, operand);
    else emitStore(selection.code, W, passed.passing.kind === 'extended' ? 4 : 1, place, wide);
  });
}

function copyArgument(selection: Selection, place: Argument, source: SsaOperand, size: number): void {
  if (size <= INLINE_BYTES) return copyBytes(selection, place, memoryForRun(selection, source), size);
  requireUnreserved(selection, AAPCS64.integer.slice(0, 3), 'the copy of an argument');
  const destination = selection.temporary('ptr');
  selection.code.emit(rows.ADDRESS, destination, place);
  const values = [destination, valueFor(selection, source), integerValue(selection, size, X)];
  selection.code.emit(rows.BL, symbol(selection.assembly.labelOf('memcpy')), X30);
  values.forEach((value, index) => selection.code.use(value, Constraint.Fixed, AAPCS64.integer[index]));
}

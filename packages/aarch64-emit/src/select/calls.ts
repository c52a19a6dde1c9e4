/** Calls and returns under AAPCS64, where a variadic argument travels as any other does. */
import { Constraint, InstructionTrait, NONE, type RegisterId, type ValueId } from '@placement/contracts';
import { bitsOf, type Call, isLocal, type Operand, type Passed, type Return } from '@placement/ir';
import { type ArgumentPlan, planArguments } from '@placement/lowering';
import { def, memoryInFrame, use } from '../code.js';
import { convention, TAIL_CALLEE } from '../machine.js';
import { memoryForRun } from './addresses.js';
import { addConstant } from './arithmetic.js';
import { copyBytes, INLINE_BYTES } from './block-memory.js';
import { extended } from './extension.js';
import { storeTo } from './memory.js';
import { STACK_ALIGN } from './stack.js';
import { constantRegister, register, valueFor } from './values.js';
import type { Writer } from './writer.js';

const CALL = InstructionTrait.Call | InstructionTrait.ArgumentPoint;

interface Sent {
  readonly value: ValueId;
  readonly register: RegisterId;
}

export function planParameters(writer: Writer, parameters: readonly Passed[]): ArgumentPlan {
  const plan = planArguments(parameters, convention);
  if (plan.stackAlign > STACK_ALIGN) throw writer.refusal('AAPCS64 aligns a stack argument to at most 16 bytes');
  return plan;
}

function planResults(writer: Writer, results: readonly Passed[]): ArgumentPlan {
  const plan = planArguments(results, convention);
  if (plan.stackSize > 0) throw writer.refusal('AArch64 returns at most eight results of each class');
  return plan;
}

export function selectCall(writer: Writer, call: Call): void {
  const plan = planParameters(writer, call.signature.parameters);
  const { places } = planResults(writer, call.signature.results);
  writer.frame.noteCall(plan.stackSize);
  if (plan.stackSize > 0) storeArguments(writer, call, plan);
  const sent = inRegisters(writer, call.arguments, call.signature.parameters, plan);
  const label = labelOf(writer, call.callee);
  const target = [label ?? register(writer, call.callee)];
  const { returnsTwice } = call;
  writer.write(
    { kind: 'plain', mnemonic: label === undefined ? 'blr' : 'bl', arguments: target, returnsTwice },
    target,
    CALL,
  );
  useFixed(writer, sent);
  for (let index = 0; index < call.results.length; index++) {
    const result = call.results[index];
    if (writer.isNeeded(result)) writer.code.def(writer.valueOf(result), Constraint.Fixed, places[index].register);
  }
}

export function selectTailCall(writer: Writer, call: Call): boolean {
  const plan = planParameters(writer, call.signature.parameters);
  if (plan.stackSize > 0) return false;
  const sent = inRegisters(writer, call.arguments, call.signature.parameters, plan);
  const label = labelOf(writer, call.callee);
  if (label === undefined) sent.push({ value: valueFor(writer, call.callee), register: TAIL_CALLEE });
  const [mnemonic, target] = label === undefined ? ['br', `x${TAIL_CALLEE}`] : ['b', label];
  writer.code.emit({ kind: 'exit', mnemonic, arguments: [target] }, InstructionTrait.ArgumentPoint);
  useFixed(writer, sent);
  return true;
}

export function selectReturn(writer: Writer, { values }: Return): void {
  const { results } = writer.definition.signature;
  const sent = inRegisters(writer, values, results, planResults(writer, results));
  writer.code.emit({ kind: 'exit', mnemonic: 'ret', arguments: [] });
  useFixed(writer, sent);
}

/** The linker sends a branch to a preemptible symbol through the PLT. */
function labelOf(writer: Writer, callee: Operand): string | undefined {
  if (isLocal(callee) || callee.kind !== 'symbol' || callee.offset !== 0) return undefined;
  return writer.assembly.isCalledThroughTable(callee.symbol) ? undefined : writer.assembly.localLabelOf(callee.symbol);
}

function useFixed(writer: Writer, sent: readonly Sent[]): void {
  for (let at = 0; at < sent.length; at++) writer.code.use(sent[at].value, Constraint.Fixed, sent[at].register);
}

/** C's `bool` fills its byte, whatever the signature says. */
function widened(writer: Writer, operand: Operand, { type, passing }: Passed): ValueId | undefined {
  if (bitsOf(type) >= 32 || (passing.kind !== 'extended' && type !== 'i1')) return undefined;
  return extended(writer, operand, passing.kind === 'extended' && passing.signed, 'w').value;
}

function inRegisters(
  writer: Writer,
  operands: readonly Operand[],
  passed: readonly Passed[],
  plan: ArgumentPlan,
): Sent[] {
  const sent: Sent[] = [];
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    const { register } = plan.places[index];
    if (register === NONE || (!isLocal(operand) && operand.kind === 'undefined')) continue;
    sent.push({ value: widened(writer, operand, passed[index]) ?? valueFor(writer, operand), register });
  }
  return sent;
}

function storeArguments(writer: Writer, call: Call, plan: ArgumentPlan): void {
  call.arguments.forEach((operand, index) => {
    const { register, offset } = plan.places[index];
    if (register !== NONE) return;
    const passed = call.signature.parameters[index];
    if (passed.passing.kind === 'stackCopy') return copyArgument(writer, operand, offset, passed.passing.size);
    const memory = memoryInFrame(NONE, offset);
    const wide = widened(writer, operand, passed);
    if (wide === undefined) return storeTo(writer, memory, operand);
    writer.access('str', use(wide, 'w'), memory, passed.passing.kind === 'extended' ? 4 : 1);
  });
}

function copyArgument(writer: Writer, source: Operand, offset: number, size: number): void {
  if (size <= INLINE_BYTES)
    return copyBytes(writer, memoryInFrame(NONE, offset), memoryForRun(writer, source), size, false);
  const destination = writer.temporary('ptr');
  addConstant(writer, def(destination, 'x'), writer.compute('x', 'mov', 'sp'), offset);
  const values = [destination, valueFor(writer, source), constantRegister(writer, size, 'x').value];
  writer.code.emit({ kind: 'plain', mnemonic: 'bl', arguments: [writer.assembly.labelOf('memcpy')] }, CALL);
  useFixed(
    writer,
    values.map((value, index) => ({ value, register: convention.integer[index] })),
  );
}

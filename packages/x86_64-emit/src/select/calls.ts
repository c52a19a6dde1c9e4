/** The sending side of the System V ABI: calls, tail calls and returns. */
import { Constraint, InstructionTrait, NONE, type RegisterId, type ValueId } from '@placement/contracts';
import { type Call, integer, isLocal, type Operand, type Passed, type Return } from '@placement/ir';
import { type ArgumentPlan, planArguments, integerOf } from '@placement/lowering';
import { type Argument, memoryInFrame, OUTGOING, type Repeatable, type Transfer } from '../code.js';
import { ARGUMENTS, CALLER_SAVED_SUBSET, RAX, RESULTS } from '../machine.js';
import { MOV } from '../operations.js';
import { memoryAt } from './addresses.js';
import { emitCopy } from './block-memory.js';
import { registerOf, repeatableOf } from './constants.js';
import { extendedTo32Bits } from './conversions.js';
import { type Context, perform, read, widthOf } from './forms.js';
import { emitStore } from './memory.js';
import { placeOf } from './sources.js';

export const CALL_TRAITS = InstructionTrait.Call | InstructionTrait.ArgumentPoint;

/** What a transfer of control needs in registers. */
class Cargo {
  readonly constants: { code: Repeatable; register: RegisterId }[] = [];
  private readonly values: { value: ValueId; register: RegisterId }[] = [];

  /** A callee that is an operand could be in the very register that a constant would overwrite. */
  constructor(
    private readonly context: Context,
    private readonly holdsConstants: boolean,
  ) {}

  add(operand: Operand, passed: Passed | undefined, register: RegisterId): void {
    if (!isLocal(operand) && operand.kind === 'undefined') return;
    const widened = widenedConstantOf(operand, passed) ?? operand;
    const code = this.holdsConstants ? repeatableOf(this.context, widened) : undefined;
    if (code !== undefined) this.constants.push({ code, register });
    else this.values.push({ value: passedValueOf(this.context, widened, passed), register });
  }

  addUses(): void {
    const { values, context } = this;
    for (let at = 0; at < values.length; at++)
      context.code.use(values[at].value, Constraint.Fixed, values[at].register);
  }
}

function widenedConstantOf(operand: Operand, passed: Passed | undefined): Operand | undefined {
  const value = integerOf(operand);
  if (value === undefined) return undefined;
  const isSigned = passed?.passing.kind === 'extended' && passed.passing.signed && widthOf(passed.type) < 4;
  return isSigned ? integer('i32', value) : undefined;
}

function passedValueOf(context: Context, operand: Operand, passed: Passed | undefined): ValueId {
  const passing = passed?.passing;
  return passing?.kind === 'extended'
    ? extendedTo32Bits(context, operand, passing.signed)
    : registerOf(context, operand);
}

function labelOfCallee({ assembly }: Context, callee: Operand): string | undefined {
  if (isLocal(callee) || callee.kind !== 'symbol' || callee.offset !== 0) return undefined;
  const label = assembly.localLabelOf(callee.symbol);
  if (assembly.isCalledThroughTable(callee.symbol)) return `*${label}@GOTPCREL(%rip)`;
  return assembly.isBoundByLoader(callee.symbol) ? `${label}@PLT` : label;
}

/** Writes the stack arguments, and gathers the others. */
function loadArguments(context: Context, call: Call, plan: ArgumentPlan, isDirect: boolean): Cargo {
  const { parameters, variadic } = call.signature;
  for (let index = 0; plan.stackSize > 0 && index < parameters.length; index++) {
    const { register, offset } = plan.places[index];
    if (register === NONE) storeArgument(context, call.arguments[index], parameters[index], offset);
  }
  const cargo = new Cargo(context, isDirect);
  for (let index = 0; index < parameters.length; index++) {
    const { register } = plan.places[index];
    if (register !== NONE) cargo.add(call.arguments[index], parameters[index], register);
  }
  if (variadic) cargo.add(integer('i32', plan.floatCount), undefined, RAX);
  return cargo;
}

function storeArgument(context: Context, operand: Operand, passed: Passed, offset: number): void {
  const { passing, type } = passed;
  const place = memoryInFrame(OUTGOING, offset);
  if (passing.kind === 'stackCopy') emitCopy(context, place, memoryAt(context, operand), passing.size);
  else if (passing.kind !== 'extended' || widthOf(type) >= 4) emitStore(context, operand, place);
  else perform(context, MOV[4], passedValueOf(context, operand, passed), place);
}

function transfer(
  mnemonic: Transfer['mnemonic'],
  callee: Transfer['callee'],
  cargo: Cargo,
  returnsTwice = false,
): Transfer {
  return { form: 'transfer', mnemonic, callee, constants: cargo.constants, returnsTwice };
}

function placeResults(context: Context, results: readonly Passed[]): ArgumentPlan['places'] {
  const plan = planArguments(results, RESULTS);
  if (plan.stackSize > 0) {
    const limit = `${RESULTS.integer.length} integers and ${RESULTS.float.length} floats`;
    throw context.refusal(`x86_64 returns at most ${limit}: return the others through memory`);
  }
  return plan.places;
}

export function selectCall(context: Context, call: Call): void {
  const { code, frame } = context;
  const plan = planArguments(call.signature.parameters, ARGUMENTS);
  const resultPlaces = placeResults(context, call.signature.results);
  frame.noteCall(plan.stackSize, plan.stackAlign);
  // Only a frame pointer finds the frame again once the stack pointer has been rounded down.
  if (plan.stackAlign > 16) frame.needsFramePointer = true;

  const label = labelOfCallee(context, call.callee);
  const cargo = loadArguments(context, call, plan, label !== undefined);
  const pointer: Argument | undefined = label === undefined ? placeOf(context, call.callee, 8) : undefined;
  code.emit(transfer('call', label ?? pointer, cargo, call.returnsTwice), CALL_TRAITS);
  read(code, pointer, true);
  cargo.addUses();
  for (let index = 0; index < call.results.length; index++) {
    const result = call.results[index];
    if (context.isNeeded(result)) code.def(context.valueOf(result), Constraint.Fixed, resultPlaces[index].register);
  }
}

export function selectTailCall(context: Context, call: Call): boolean {
  const plan = planArguments(call.signature.parameters, ARGUMENTS);
  if (plan.stackSize > 0) return false;
  const label = labelOfCallee(context, call.callee);
  const cargo = loadArguments(context, call, plan, label !== undefined);
  const pointer = label === undefined ? registerOf(context, call.callee) : undefined;
  context.code.emit(transfer('jmp', label ?? pointer, cargo), InstructionTrait.ArgumentPoint);
  // The epilogue runs first, and restores the callee-saved registers.
  if (pointer !== undefined) context.code.use(pointer, Constraint.Subset, CALLER_SAVED_SUBSET);
  cargo.addUses();
  return true;
}

export function selectReturn(context: Context, { values }: Return): void {
  const { signature, parameters } = context.definition;
  const cargo = new Cargo(context, true);
  placeResults(context, signature.results).forEach(({ register }, index) => {
    cargo.add(values[index], signature.results[index], register);
  });
  const resultAddress = signature.parameters.findIndex(({ passing }) => passing.kind === 'resultAddress');
  if (resultAddress !== NONE && values.length === 0) cargo.add(parameters[resultAddress], undefined, RAX);
  context.code.emit(transfer('ret', undefined, cargo));
  cargo.addUses();
}

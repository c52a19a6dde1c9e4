/** The sending side of the System V ABI: calls, tail calls and returns. */
import { Constraint, NONE, type RegisterId } from '@placement/contracts';
import { isLocal, type Passed, type SsaOperand, type StepId } from '@placement/ir';
import { type Argument, Base, Kind, memory, type Opcode, operand, register, symbol } from '@placement/machine-ir';
import { type ArgumentPlan, type Input, planArguments, type Selection } from '@placement/select';
import { ARGUMENTS, RAX, RESULTS } from '../machine.js';
import { CALL, CALL_INDIRECT, MOV, RET, TAIL_CALL, TAIL_CALL_INDIRECT } from '../opcodes.js';
import { Relocation } from '../syntax.js';
import { memoryAt } from './addresses.js';
import { emitCopy } from './block-memory.js';
import { memoryAtSymbol, registerOf, type Repeatable, repeatableOf } from './constants.js';
import { extendedTo32Bits } from './conversions.js';
import { widthOf } from './forms.js';
import { emitStore } from './memory.js';
import { placeOf } from './sources.js';

/** What a transfer of control needs in registers. It loads the constants itself, so they are no values at all. */
class Cargo {
  private readonly loads: (Repeatable | number)[] = [];
  private readonly registers: RegisterId[] = [];

  /** A callee that is an operand could be in the very register that a constant would overwrite. */
  constructor(
    private readonly selection: Selection,
    private readonly holdsConstants: boolean,
  ) {}

  add(given: SsaOperand, passed: Passed | undefined, destination: RegisterId): void {
    const { selection } = this;
    const { ssa } = selection;
    if (ssa.isUndefined(given)) return;
    const passing = passed?.passing;
    const isExtended = passing?.kind === 'extended';
    const narrow = isExtended && passing.signed && widthOf(selection, given) < 4 ? ssa.numberOf(given) : undefined;
    const sent = narrow === undefined ? given : ssa.integer('i32', narrow);
    const constant = this.holdsConstants ? repeatableOf(selection, sent) : undefined;
    this.loads.push(
      constant ?? (isExtended ? extendedTo32Bits(selection, sent, passing.signed) : registerOf(selection, sent)),
    );
    this.registers.push(destination);
  }

  emit(opcode: Opcode, callee?: Input): void {
    const { loads, registers } = this;
    const code = this.selection.code.begin(opcode.name, opcode.traits);
    if (typeof callee === 'number') code.use(callee, opcode.parameters[0].constraint, opcode.parameters[0].detail);
    const target = typeof callee === 'number' ? operand(0) : callee && code.address(callee);
    for (let index = 0; index < loads.length; index++) {
      const load = loads[index];
      if (typeof load === 'number') code.use(load, Constraint.Fixed, registers[index]);
      else code.line(load.opcode, register(registers[index]), load.source);
    }
    if (target === undefined) code.line(opcode);
    else code.line(opcode, target);
  }
}

/** The callee as a symbol or its entry in the GOT, if it needs no register. */
function namedCalleeOf({ ssa, assembly }: Selection, call: StepId): Argument | undefined {
  const callee = isLocal(ssa.calleeOf(call)) ? undefined : ssa.constantOf(ssa.calleeOf(call));
  if (callee?.kind !== 'symbol' || callee.offset !== 0) return undefined;
  const label = assembly.localLabelOf(callee.symbol);
  if (!assembly.isBoundByLoader(callee.symbol)) return symbol(label);
  const isEager = assembly.isCalledThroughTable(callee.symbol);
  return isEager ? memoryAtSymbol(label, 0, Relocation.Got) : symbol(label, 0, Relocation.Plt);
}

/** Writes the stack arguments, and gathers the others. */
function loadArguments(selection: Selection, call: StepId, plan: ArgumentPlan, isNamed: boolean): Cargo {
  const { ssa } = selection;
  const { parameters, variadic } = ssa.signatureOf(call);
  for (let index = 0; plan.stackSize > 0 && index < parameters.length; index++) {
    const place = plan.places[index];
    if (place.register === NONE) storeArgument(selection, ssa.operand(call, index), parameters[index], place.offset);
  }
  const cargo = new Cargo(selection, isNamed);
  for (let index = 0; index < parameters.length; index++) {
    const place = plan.places[index];
    if (place.register !== NONE) cargo.add(ssa.operand(call, index), parameters[index], place.register);
  }
  if (variadic) cargo.add(ssa.integer('i32', plan.floatCount), undefined, RAX);
  return cargo;
}

function storeArgument(selection: Selection, given: SsaOperand, { passing }: Passed, offset: number): void {
  const place = memory(Base.Outgoing, NONE, offset);
  if (passing.kind === 'stackCopy') emitCopy(selection, place, memoryAt(selection, given), passing.size);
  else if (passing.kind !== 'extended' || widthOf(selection, given) >= 4) emitStore(selection, given, place);
  else selection.code.emit(MOV(4), place, extendedTo32Bits(selection, given, passing.signed));
}

function placeResults(selection: Selection, results: readonly Passed[]): ArgumentPlan['places'] {
  if (results.length === 0) return [];
  const plan = planArguments(results, RESULTS);
  if (plan.stackSize === 0) return plan.places;
  const limit = `${RESULTS.integer.length} integers and ${RESULTS.float.length} floats`;
  throw selection.refusal(`x86_64 returns at most ${limit}: return the others through memory`);
}

export function selectCall(selection: Selection, call: StepId): void {
  const { ssa, code, frame } = selection;
  const { parameters, results } = ssa.signatureOf(call);
  const plan = planArguments(parameters, ARGUMENTS);
  const resultPlaces = placeResults(selection, results);
  frame.noteCall(plan.stackSize, plan.stackAlign);
  // Only a frame pointer finds the frame again once the stack pointer has been rounded down.
  if (plan.stackAlign > 16) frame.needsFramePointer = true;

  const named = namedCalleeOf(selection, call);
  const cargo = loadArguments(selection, call, plan, named !== undefined);
  cargo.emit(named?.kind === Kind.Symbol ? CALL : CALL_INDIRECT, named ?? placeOf(selection, ssa.calleeOf(call), 8));
  for (let index = 0; index < ssa.resultCount(call); index++) {
    const result = ssa.resultAt(call, index);
    if (selection.isNeeded(result)) code.def(selection.valueOf(result), Constraint.Fixed, resultPlaces[index].register);
  }
}

export function selectTailCall(selection: Selection, call: StepId): boolean {
  const { ssa } = selection;
  const plan = planArguments(ssa.signatureOf(call).parameters, ARGUMENTS);
  if (plan.stackSize > 0) return false;
  const named = namedCalleeOf(selection, call);
  const cargo = loadArguments(selection, call, plan, named !== undefined);
  const opcode = named?.kind === Kind.Symbol ? TAIL_CALL : TAIL_CALL_INDIRECT;
  cargo.emit(opcode, named ?? registerOf(selection, ssa.calleeOf(call)));
  return true;
}

export function selectReturn(selection: Selection, exit: StepId): void {
  const { ssa } = selection;
  const { parameters, results } = ssa.signature;
  const cargo = new Cargo(selection, true);
  const places = placeResults(selection, results);
  for (let index = 0; index < places.length; index++)
    cargo.add(ssa.operand(exit, index), results[index], places[index].register);
  const resultAddress =
    results.length > 0 ? NONE : parameters.findIndex(({ passing }) => passing.kind === 'resultAddress');
  if (resultAddress !== NONE) cargo.add(ssa.parameters[resultAddress], undefined, RAX);
  cargo.emit(RET);
}

/** The sending side of each convention: calls, tail calls and returns. */
import { Constraint, NONE, type RegisterId, type ValueId } from '@placement/contracts';
import { isFloat, isLocal, type Passed, type SsaOperand, type StepId, StepTrait } from '@placement/ir';
import { type Argument, Base, Kind, memory, type Opcode, operand, register, symbol } from '@placement/machine-ir';
import { type ArgumentPlan, type Input, planArguments, type Selection } from '@placement/select';
import { type ParameterPlan, planParameters, RESULTS, returnedAddressOf } from '../conventions.js';
import { WIN64_ARGUMENTS, WIN64_HOME_SIZE } from '../conventions.js';
import { CALL, CALL_INDIRECT, END_BRANCH, LEA, MOV, RET, TAIL_CALL, TAIL_CALL_INDIRECT } from '../opcodes/table.js';
import { TRANSFER, UNTRACKED, WIN64_TAIL_CALL_INDIRECT } from '../opcodes/table.js';
import { RAX } from '../registers.js';
import { Relocation } from '../syntax.js';
import { DISCARD } from '../opcodes/x87.js';
import { memoryAt } from './addresses.js';
import { emitCopy } from './block-memory.js';
import { memoryAtSymbol, registerOf, type Repeatable, repeatableOf } from './constants.js';
import { extendedTo32Bits } from './conversions.js';
import { widthOf } from './forms.js';
import { emitStore } from './memory.js';
import { checkConvention } from './parameters.js';
import { placeOf } from './sources.js';
import { X87Instruction } from './x87.js';

/** `st(0)` and `st(1)`. */
const X87_RESULTS = 2;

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
    const passing = passed?.passing;
    const isExtended = passing?.kind === 'extended';
    if (!isExtended && ssa.isUndefined(given)) return;
    const narrow = isExtended && passing.signed && widthOf(selection, given) < 4 ? ssa.numberOf(given) : undefined;
    const sent = narrow === undefined ? given : ssa.integer('i32', narrow);
    const constant = this.holdsConstants ? repeatableOf(selection, sent) : undefined;
    this.loads.push(
      constant ?? (isExtended ? extendedTo32Bits(selection, sent, passing.signed) : registerOf(selection, sent)),
    );
    this.registers.push(destination);
  }

  addValue(value: ValueId, destination: RegisterId): void {
    this.loads.push(value);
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
  // The loader's lazy binding keeps only the registers that matter to C.
  const isEager = assembly.isCalledThroughTable(callee.symbol) || ssa.signatureOf(call).convention !== undefined;
  return isEager ? memoryAtSymbol(label, 0, Relocation.Got) : symbol(label, 0, Relocation.Plt);
}

/** Writes the stack arguments, and gathers the others. */
function loadArguments(selection: Selection, call: StepId, plan: ParameterPlan, isNamed: boolean): Cargo {
  const { ssa } = selection;
  const { parameters, variadic, convention } = ssa.signatureOf(call);
  const cargo = new Cargo(selection, isNamed);
  if (convention === 'win64') return loadWin64Arguments(selection, call, plan, cargo);
  if (convention !== undefined) checkConvention(selection, ssa.signatureOf(call));
  for (let index = 0; plan.stackSize > 0 && index < parameters.length; index++) {
    const place = plan.places[index];
    if (place.register === NONE) storeArgument(selection, ssa.operand(call, index), parameters[index], place.offset);
  }
  for (let index = 0; index < parameters.length; index++) {
    const place = plan.places[index];
    if (place.register !== NONE) cargo.add(ssa.operand(call, index), parameters[index], place.register);
  }
  if (variadic) cargo.add(ssa.integer('i32', plan.floatCount), undefined, RAX);
  return cargo;
}

function loadWin64Arguments(
  selection: Selection,
  call: StepId,
  { places, copies }: ParameterPlan,
  cargo: Cargo,
): Cargo {
  const { ssa, code } = selection;
  const { parameters, variadic } = ssa.signatureOf(call);
  parameters.forEach((passed, index) => {
    const given = ssa.operand(call, index);
    const { register: destination, offset } = places[index];
    const copy = copies?.[index] ?? NONE;
    if (copy !== NONE) {
      storeArgument(selection, given, passed, copy);
      const address = selection.compute(LEA(8), outgoingAt(copy));
      if (destination === NONE) code.emit(MOV(8), outgoingAt(offset), address);
      else cargo.addValue(address, destination);
    } else if (destination === NONE) storeArgument(selection, given, passed, offset);
    else {
      cargo.add(given, passed, destination);
      // A variadic callee stores only the integer registers.
      if (!variadic || !isFloat(passed.type)) return;
      cargo.addValue(selection.compute(TRANSFER(8), registerOf(selection, given)), WIN64_ARGUMENTS.integer[index]);
    }
  });
  return cargo;
}

function outgoingAt(offset: number): Argument {
  return memory(Base.Outgoing, NONE, offset);
}

function storeArgument(selection: Selection, given: SsaOperand, { passing }: Passed, offset: number): void {
  const place = outgoingAt(offset);
  if (passing.kind === 'stackCopy') emitCopy(selection, place, memoryAt(selection, given), passing.size);
  else if (passing.kind !== 'extended' || widthOf(selection, given) >= 4) emitStore(selection, given, place);
  else selection.code.emit(MOV(4), place, extendedTo32Bits(selection, given, passing.signed));
}

function countX87(results: readonly Passed[]): number {
  let count = 0;
  for (let index = 0; index < results.length; index++) if (results[index].type === 'f80') count++;
  return count;
}

/** A result with no register is on the x87's stack, where the first is on top. */
function placeResults(selection: Selection, results: readonly Passed[]): ArgumentPlan['places'] {
  if (results.length === 0) return [];
  const { places, stackSize } = planArguments(results, RESULTS);
  if (stackSize === 0) return places;
  const fits = places.every((place, index) => place.register !== NONE || results[index].type === 'f80');
  if (fits && countX87(results) <= X87_RESULTS) return places;
  const limit = `${RESULTS.integer.length} integers and ${RESULTS.float.length} floats, and ${X87_RESULTS} of \`f80\``;
  throw selection.refusal(`x86_64 returns at most ${limit}: return the others through memory`);
}

function indirectly(selection: Selection, call: StepId, row: Opcode): Opcode {
  return selection.ssa.hasTrait(call, StepTrait.Untracked) ? UNTRACKED(row) : row;
}

export function selectCall(selection: Selection, call: StepId): void {
  const { ssa, code, frame } = selection;
  const signature = ssa.signatureOf(call);
  const plan = planParameters(signature);
  const resultPlaces = placeResults(selection, signature.results);
  frame.noteCall(plan.stackSize, plan.stackAlign);
  // Only a frame pointer finds the frame again once the stack pointer has been rounded down.
  if (plan.stackAlign > 16) frame.needsFramePointer = true;

  const named = namedCalleeOf(selection, call);
  const cargo = loadArguments(selection, call, plan, named !== undefined);
  const opcode = named?.kind === Kind.Symbol ? CALL : indirectly(selection, call, CALL_INDIRECT);
  cargo.emit(opcode, named ?? placeOf(selection, ssa.calleeOf(call), 8));
  // `longjmp` comes back by an indirect jump.
  if (selection.marksTargets && ssa.hasTrait(call, StepTrait.ReturnsTwice)) code.line(END_BRANCH);
  let pops: X87Instruction | undefined;
  for (let index = 0; index < resultPlaces.length; index++) {
    const result = index < ssa.resultCount(call) ? ssa.resultAt(call, index) : NONE;
    const isNeeded = result !== NONE && selection.isNeeded(result);
    const source = resultPlaces[index].register;
    if (source === NONE) {
      pops ??= new X87Instruction(selection);
      if (isNeeded) pops.popInto(result);
      else pops.add(DISCARD);
    } else if (isNeeded) code.def(selection.valueOf(result), Constraint.Fixed, source);
  }
  pops?.emit('x87_results');
}

function canJumpTo({ ssa }: Selection, call: StepId, plan: ParameterPlan): boolean {
  const { convention, results } = ssa.signatureOf(call);
  // A result that this function drops would stay on the x87's stack.
  if (countX87(results) !== countX87(ssa.signature.results)) return false;
  return plan.stackSize === (convention === 'win64' ? WIN64_HOME_SIZE : 0);
}

export function selectTailCall(selection: Selection, call: StepId): boolean {
  const { ssa } = selection;
  const plan = planParameters(ssa.signatureOf(call));
  if (!canJumpTo(selection, call, plan)) return false;
  const named = namedCalleeOf(selection, call);
  const cargo = loadArguments(selection, call, plan, named !== undefined);
  const indirect = ssa.signature.convention === 'win64' ? WIN64_TAIL_CALL_INDIRECT : TAIL_CALL_INDIRECT;
  const opcode = named?.kind === Kind.Symbol ? TAIL_CALL : indirectly(selection, call, indirect);
  cargo.emit(opcode, named ?? registerOf(selection, ssa.calleeOf(call)));
  return true;
}

export function selectReturn(selection: Selection, exit: StepId): void {
  const { ssa } = selection;
  const { results } = ssa.signature;
  const cargo = new Cargo(selection, true);
  const places = placeResults(selection, results);
  for (let index = 0; index < places.length; index++) {
    if (places[index].register !== NONE) cargo.add(ssa.operand(exit, index), results[index], places[index].register);
  }
  for (let index = places.length - 1; index >= 0; index--) {
    if (places[index].register === NONE)
      new X87Instruction(selection).push(ssa.operand(exit, index)).emit('x87_result');
  }
  const resultAddress = returnedAddressOf(ssa.signature);
  if (resultAddress !== NONE) cargo.add(ssa.parameters[resultAddress], undefined, RAX);
  cargo.emit(RET);
}

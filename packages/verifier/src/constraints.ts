/** The second net's local checks: all that one instruction, edit or slot shows by itself. */
import { type Allocation, type BlockId, Constraint, type EditId, type InstructionId } from '@placement/contracts';
import { InstructionTrait, isRegister, isSlot, type Location, type Machine, NONE, NOWHERE } from '@placement/contracts';
import { type OperandId, type Problem, Registers, Role, slotAt, type ValueId, ValueTrait } from '@placement/contracts';
import { newIntegers } from '@placement/contracts';
import { describeLocation, registerFault, reject } from './rejection.js';

const CODELESS = InstructionTrait.Copy | InstructionTrait.Undefined;

/** The value that the operand's location holds: its own, or its partner's where the inputs are swapped. */
export function valueAt(
  problem: Problem,
  allocation: Allocation,
  instruction: InstructionId,
  operand: OperandId,
): ValueId {
  return allocation.isSwapped(instruction) ? swappedValueAt(problem, instruction, operand) : problem.valueOf(operand);
}

function swappedValueAt(problem: Problem, instruction: InstructionId, operand: OperandId): ValueId {
  const first = problem.commutingOperand(instruction, 0);
  const second = problem.commutingOperand(instruction, 1);
  return problem.valueOf(operand === first ? second : operand === second ? first : operand);
}

export function checkConstraints(machine: Machine, problem: Problem, allocation: Allocation): void {
  const check = new ConstraintCheck(machine, problem, allocation);
  if (allocation.columns.slotFrameObject.some((object) => object !== NONE)) check.frameSlots();
  const { flow } = problem;
  for (let block = 0; block < problem.blockCount; block++) if (flow.isReachable(block)) check.block(block);
  check.clobberedSet();
}

class ConstraintCheck {
  /** For each register, an instruction at or beside which it is written. */
  private readonly writtenAt: Int32Array;
  /** For each slot, backwards, and then each register: the latest def that took it. The defs come in rising order. */
  private readonly takenBy: Int32Array;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly allocation: Allocation,
  ) {
    this.writtenAt = newIntegers(machine.registers.length).fill(NONE);
    this.takenBy = newIntegers(allocation.slotCount + 1 + machine.registers.length).fill(NONE);
  }

  frameSlots(): void {
    const { problem, allocation } = this;
    const taken = new Set<number>();
    const homes = new Set(problem.columns.valueFrameObject);
    for (let slot = 0; slot < allocation.slotCount; slot++) {
      const object = allocation.frameObjectOf(slot);
      if (object === NONE) continue;
      const fail = (fault: string): never =>
        reject(problem, undefined, `slot ${slot} is frame object ${object}, ${fault}`);
      if (!homes.has(object)) fail("which is no value's home");
      if (taken.has(object)) fail('as another slot is');
      if (problem.columns.frameObjectSize[object] < allocation.sizeOfSlot(slot)) fail('which is narrower');
      taken.add(object);
    }
  }

  block(block: BlockId): void {
    const { problem, allocation } = this;
    const { gapEditStart, instructionSwapped, instructionMapStart } = allocation.columns;
    const first = problem.firstInstruction(block);
    const last = problem.terminatorOf(block);
    if (allocation.hasEdits(allocation.gapAfter(last))) reject(problem, last, 'edits stand after a terminator');
    const { instructionOperandStart, instructionClobberStart } = problem.columns;
    const hasClobbersOrMaps =
      instructionClobberStart[first] < instructionClobberStart[last + 1] ||
      instructionMapStart[first] < instructionMapStart[last + 1];
    let edit = gapEditStart[allocation.gapBefore(first)];
    let endOperand = instructionOperandStart[first];
    for (let at = first; at <= last; at++) {
      const firstOperand = endOperand;
      endOperand = instructionOperandStart[at + 1];
      const isSwapped = instructionSwapped[at] === 1;
      if (isSwapped && !problem.instructionIs(at, InstructionTrait.Commutes)) {
        reject(problem, at, 'its inputs are swapped, but they do not commute');
      }
      if (firstOperand < endOperand) this.operands(at, firstOperand, endOperand, isSwapped);
      if (hasClobbersOrMaps) this.clobbersAndMap(at);
      for (const end = gapEditStart[allocation.gapBefore(at + 1)]; edit < end; edit++) this.edit(edit, at);
    }
    const end = gapEditStart[allocation.gapOn(problem.endEdge(block))];
    for (edit = gapEditStart[allocation.gapOn(problem.firstEdge(block))]; edit < end; edit++) this.edit(edit, last);
  }

  clobberedSet(): void {
    const { machine, problem, writtenAt } = this;
    const { clobbered } = this.allocation;
    let listed = 0;
    for (let register = 0; register < writtenAt.length; register++) {
      const isListed = listed < clobbered.length && clobbered[listed] === register;
      if (isListed) listed++;
      if (isListed === (writtenAt[register] !== NONE)) continue;
      const name = describeLocation(machine, register);
      if (isListed) reject(problem, undefined, `${name} is in the clobbered set, but nothing writes it`);
      reject(problem, writtenAt[register], `${name} is written, but is missing from the sorted clobbered set`);
    }
    if (listed < clobbered.length) reject(problem, undefined, 'the clobbered set must be sorted, with no repeats');
  }

  private edit(edit: EditId, beside: InstructionId): void {
    const { problem, allocation } = this;
    const value = allocation.valueOf(edit);
    const from = allocation.from(edit);
    const to = allocation.to(edit);
    if (from !== NOWHERE) this.requireFit(beside, value, from);
    else if (!this.isRepeatable(value))
      reject(problem, beside, `${problem.describeValue(value)} cannot be rematerialised`);
    this.requireFit(beside, value, to);
    if (isRegister(to)) this.writtenAt[to] = beside;
  }

  private operands(instruction: InstructionId, first: OperandId, end: OperandId, isSwapped: boolean): void {
    const { problem } = this;
    const { operandConstraint, operandRole, operandValue, instructionTraits } = problem.columns;
    const { operandLocation } = this.allocation.columns;
    const hasCode = (instructionTraits[instruction] & CODELESS) === 0;
    let inMemory = 0;
    for (let operand = first; operand < end; operand++) {
      const location = operandLocation[operand];
      const value = isSwapped ? swappedValueAt(problem, instruction, operand) : operandValue[operand];
      const constraint: Constraint = operandConstraint[operand];
      const isPlainlyMet =
        constraint === Constraint.Fixed
          ? location === problem.detailOf(operand)
          : isRegister(location) && (constraint === Constraint.Register || (constraint === Constraint.Any && hasCode));
      if (!isPlainlyMet) {
        const fault = this.operandFault(instruction, operand, value, location);
        if (fault !== undefined) this.misplaced(instruction, value, location, fault);
        if (location === NOWHERE) continue;
        if (isSlot(location) && (constraint === Constraint.Any || constraint === Constraint.Stack)) inMemory++;
      }
      this.requireFit(instruction, value, location);
      // A copy's defs may share a place: the demands of its uses prove them equal.
      if (operandRole[operand] >= Role.Def && hasCode) this.def(instruction, operand, location);
    }
    if (inMemory > 0 && hasCode && inMemory > problem.memoryLimitOf(instruction)) {
      const limit = problem.memoryLimitOf(instruction);
      reject(problem, instruction, `${inMemory} of its operands are in memory, but at most ${limit} may be`);
    }
  }

  private clobbersAndMap(instruction: InstructionId): void {
    const { problem } = this;
    for (let index = 0; index < problem.clobberCount(instruction); index++) this.clobber(instruction, index);
    const { instructionMapStart } = this.allocation.columns;
    const hasMap = instructionMapStart[instruction] < instructionMapStart[instruction + 1];
    if (hasMap && !problem.instructionIs(instruction, InstructionTrait.Safepoint)) {
      reject(problem, instruction, 'it has a stack map, but is no safepoint');
    }
  }

  private isRepeatable(value: ValueId): boolean {
    return this.problem.valueIs(value, ValueTrait.Rematerialisable);
  }

  private operandFault(
    instruction: InstructionId,
    operand: OperandId,
    value: ValueId,
    location: Location,
  ): string | undefined {
    const { machine, problem, allocation } = this;
    const constraint = problem.constraintOf(operand);
    if (location === NOWHERE) {
      const mayBeAbsent = this.isRepeatable(value) && (problem.isDef(operand) || constraint === Constraint.State);
      return mayBeAbsent ? undefined : 'but needs one';
    }
    switch (constraint) {
      case Constraint.Register:
        return isRegister(location) ? undefined : 'but needs a register';
      case Constraint.Subset: {
        const { name, registers } = machine.subsets[problem.detailOf(operand)];
        return isRegister(location) && Registers.has(registers, location)
          ? undefined
          : `but needs a register of ${name}`;
      }
      case Constraint.Fixed:
        return this.mismatch(location, problem.detailOf(operand), 'fixed');
      case Constraint.Tied:
        return this.mismatch(location, allocation.locationOf(problem.governorOf(instruction, operand)), 'tied');
      case Constraint.Stack: {
        if (!isSlot(location)) return 'but needs a slot';
        const object = problem.isDef(operand) ? problem.frameObjectOf(value) : NONE;
        const isAtHome = object === NONE || allocation.frameObjectOf(slotAt(location)) === object;
        return isAtHome ? undefined : `but arrives in frame object ${object}`;
      }
      case Constraint.Any:
      case Constraint.State: {
        const isCopySource = problem.instructionIs(instruction, InstructionTrait.Copy) && !problem.isDef(operand);
        return isCopySource ? this.mismatch(location, allocation.locationOf(operand - 1), 'copied') : undefined;
      }
    }
  }

  private mismatch(location: Location, wanted: Location, bond: string): string | undefined {
    return location === wanted ? undefined : `but is ${bond} to ${describeLocation(this.machine, wanted)}`;
  }

  private requireFit(instruction: InstructionId, value: ValueId, location: Location): void {
    const { problem } = this;
    if (isRegister(location)) {
      const fault = registerFault(this.machine, location, problem.classOf(value));
      if (fault !== undefined) this.misplaced(instruction, value, location, fault);
    } else if (this.allocation.sizeOfSlot(slotAt(location)) < problem.sizeOf(value)) {
      this.misplaced(instruction, value, location, 'which is too narrow');
    }
  }

  private def(instruction: InstructionId, operand: OperandId, location: Location): void {
    const { problem } = this;
    const rival = this.defIn(instruction, location);
    if (rival !== NONE) {
      const other = problem.describeValue(problem.valueOf(rival));
      this.misplaced(instruction, problem.valueOf(operand), location, `where ${other} is defined too`);
    }
    this.takenBy[this.allocation.slotCount + 1 + location] = operand;
    if (isRegister(location)) this.writtenAt[location] = instruction;
  }

  private defIn(instruction: InstructionId, location: Location): OperandId {
    const def = this.takenBy[this.allocation.slotCount + 1 + location];
    return def >= this.problem.firstOperand(instruction) ? def : NONE;
  }

  private clobber(instruction: InstructionId, index: number): void {
    const { problem } = this;
    const register = problem.clobberOf(instruction, index);
    const isCall = problem.instructionIs(instruction, InstructionTrait.Call);
    const def = this.defIn(instruction, register);
    if (def !== NONE && problem.fixedRegisterOf(instruction, def) !== register) {
      this.misplaced(instruction, problem.valueOf(def), register, 'which the instruction clobbers');
    }
    const { allocatable, savedSize } = this.machine.registers[register];
    if (allocatable && (!isCall || savedSize > 0)) this.writtenAt[register] = instruction;
  }

  private misplaced(instruction: InstructionId, value: ValueId, location: Location, fault: string): never {
    const where = describeLocation(this.machine, location);
    reject(this.problem, instruction, `${this.problem.describeValue(value)} is in ${where}, ${fault}`);
  }
}

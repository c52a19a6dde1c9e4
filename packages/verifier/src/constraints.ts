/** The second net's local checks: all that one instruction, edit or slot shows by itself. */
import { type Allocation, type BlockId, Constraint, type EditId, type InstructionId } from '@placement/contracts';
import { InstructionTrait, isRegister, isSlot, type Location, type Machine, NONE, NOWHERE } from '@placement/contracts';
import { type OperandId, type Problem, Registers, Role, slotAt, type ValueId, ValueTrait } from '@placement/contracts';
import { type Gap, newBytes, newIntegers, type RegisterId } from '@placement/contracts';
import { checkRareConstraints } from './rare-constraints.js';
import { admittedClasses, collide, describeLocation, registerFault, reject } from './rejection.js';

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
  if (problem.columns.frameObjectSize.length > 0) check.frameSlots();
  // Mostly all blocks are reachable, and each check is then one flat loop.
  const { flow } = problem;
  for (let first = 0, end = 0; first < problem.blockCount; first = ++end) {
    while (end < problem.blockCount && flow.isReachable(end)) end++;
    check.blocks(first, end);
  }
  if (problem.hasRareColumns || allocation.columns.mapRegister !== undefined)
    checkRareConstraints(machine, problem, allocation);
  check.clobberedSet();
}

class ConstraintCheck {
  /** For each register, the instruction after one at or beside which it is written, or 0. */
  private readonly writtenBefore: Int32Array;
  /** For each slot, backwards, and then each register: the operand after the latest def that wrote to it. */
  private readonly takenBefore: Int32Array;
  /** For each register, the class whose values it may hold, or `NONE`. */
  private readonly admits: Int32Array;
  /** The latest instruction with operands in memory, and their number so far. */
  private memoryUser: InstructionId = NONE;
  private inMemory = 0;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly allocation: Allocation,
  ) {
    this.writtenBefore = newIntegers(machine.registers.length);
    this.takenBefore = newIntegers(allocation.slotCount + 1 + machine.registers.length);
    this.admits = admittedClasses(machine);
  }

  frameSlots(): void {
    const { problem, allocation } = this;
    const isTaken = newBytes(problem.columns.frameObjectSize.length);
    let isHome: Uint8Array | undefined;
    for (let slot = 0; slot < allocation.slotCount; slot++) {
      const object = allocation.frameObjectOf(slot);
      if (object === NONE) continue;
      const fail = (fault: string): never =>
        reject(problem, undefined, `slot ${slot} is frame object ${object}, ${fault}`);
      if ((isHome ??= findHomes(problem))[object] !== 1) fail("which is no value's home");
      if (isTaken[object] === 1) fail('as another slot is');
      if (problem.columns.frameObjectSize[object] < allocation.sizeOfSlot(slot)) fail('which is narrower');
      isTaken[object] = 1;
    }
  }

  blocks(first: BlockId, end: BlockId): void {
    const { problem, allocation } = this;
    for (let block = first; block < end; block++) {
      const last = problem.terminatorOf(block);
      if (allocation.hasEdits(allocation.gapAfter(last))) reject(problem, last, 'edits stand after a terminator');
    }
    const from = problem.firstInstruction(first);
    const to = problem.firstInstruction(end);
    this.operands(problem.firstOperand(from), problem.firstOperand(to));
    this.instructions(from, to);
    this.edits(allocation.gapBefore(from), allocation.gapBefore(to));
    this.edits(allocation.gapOn(problem.firstEdge(first)), allocation.gapOn(problem.firstEdge(end)));
  }

  clobberedSet(): void {
    const { machine, problem, writtenBefore } = this;
    const { clobbered } = this.allocation;
    let listed = 0;
    for (let register = 0; register < writtenBefore.length; register++) {
      const isListed = listed < clobbered.length && clobbered[listed] === register;
      if (isListed) listed++;
      if (isListed === (writtenBefore[register] !== 0)) continue;
      const name = describeLocation(machine, register);
      if (isListed) reject(problem, undefined, `${name} is in the clobbered set, but nothing writes it`);
      reject(problem, writtenBefore[register] - 1, `${name} is written, but is missing from the sorted clobbered set`);
    }
    if (listed < clobbered.length) reject(problem, undefined, 'the clobbered set must be sorted, with no repeats');
  }

  private instructions(from: InstructionId, to: InstructionId): void {
    const { problem } = this;
    const { instructionClobberStart } = problem.columns;
    const { instructionSwapped, instructionMapStart } = this.allocation.columns;
    for (let at = from; at < to; at++) {
      if (instructionSwapped[at] === 1 && !problem.instructionIs(at, InstructionTrait.Commutes)) {
        reject(problem, at, 'its inputs are swapped, but they do not commute');
      }
      if (instructionClobberStart[at] < instructionClobberStart[at + 1]) this.clobbers(at);
    }
    for (let at = from; at < to && instructionMapStart[at] < instructionMapStart[to]; at++) {
      const hasMap = instructionMapStart[at] < instructionMapStart[at + 1];
      if (hasMap && !problem.instructionIs(at, InstructionTrait.Safepoint)) {
        reject(problem, at, 'it has a stack map, but is no safepoint');
      }
    }
  }

  private operands(first: OperandId, end: OperandId): void {
    const { problem, admits } = this;
    const { operandConstraint, operandDetail, operandRole, operandValue } = problem.columns;
    const { instructionTraits, valueClass } = problem.columns;
    const { operandInstruction } = problem.flow;
    const { operandLocation } = this.allocation.columns;
    for (let operand = first; operand < end; operand++) {
      const at = operandInstruction[operand];
      const location = operandLocation[operand];
      const constraint: Constraint = operandConstraint[operand];
      const hasCode = (instructionTraits[at] & CODELESS) === 0;
      // Inputs that commute are of one class, so it does not matter here whether they are swapped.
      const isPlainlyMet =
        isRegister(location) &&
        admits[location] === valueClass[operandValue[operand]] &&
        hasCode &&
        (constraint === Constraint.Register ||
          constraint === Constraint.Any ||
          (constraint === Constraint.Fixed && location === operandDetail[operand]));
      if (!isPlainlyMet) this.operand(at, operand, location, hasCode);
      // A copy's defs may share a place: the demands of its uses prove them equal.
      if (operandRole[operand] >= Role.Def && hasCode && location !== NOWHERE) this.def(at, operand, location);
    }
  }

  private operand(at: InstructionId, operand: OperandId, location: Location, hasCode: boolean): void {
    const { problem } = this;
    const value = valueAt(problem, this.allocation, at, operand);
    const fault = this.operandFault(at, operand, value, location);
    if (fault !== undefined) this.misplaced(at, value, location, fault);
    if (location === NOWHERE || problem.valueIs(value, ValueTrait.Pinned)) return;
    this.requireFit(at, value, location);
    const constraint = problem.constraintOf(operand);
    if (!hasCode || !isSlot(location) || (constraint !== Constraint.Any && constraint !== Constraint.Stack)) return;
    this.inMemory = this.memoryUser === at ? this.inMemory + 1 : 1;
    this.memoryUser = at;
    if (this.inMemory <= problem.memoryLimitOf(at)) return;
    reject(
      problem,
      at,
      `${this.inMemory} of its operands are in memory, but at most ${problem.memoryLimitOf(at)} may be`,
    );
  }

  private edits(first: Gap, end: Gap): void {
    const { gapEditStart } = this.allocation.columns;
    for (let edit = gapEditStart[first], gap = first, last = gapEditStart[end]; edit < last; edit++) {
      while (gapEditStart[gap + 1] <= edit) gap++;
      this.edit(edit, this.instructionBeside(gap));
    }
  }

  private instructionBeside(gap: Gap): InstructionId {
    const { problem } = this;
    const edge = gap - this.allocation.gapOn(0);
    return edge < 0 ? gap >> 1 : problem.terminatorOf(problem.flow.sourceOf(edge));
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
    if (!isRegister(to)) return;
    this.writtenBefore[to] = beside + 1;
    if (!this.machine.hasOverlap) return;
    this.noteWritten(beside, to, 0);
    if (from !== to && this.machine.overlaps(to, from)) {
      this.misplaced(beside, value, from, `and is moved to ${describeLocation(this.machine, to)}, which overlaps it`);
    }
  }

  /** It counts for each allocatable alias of which calls keep at least so many bytes. */
  private noteWritten(instruction: InstructionId, register: RegisterId, leastSaved: number): void {
    const { registers } = this.machine;
    const { aliases } = registers[register];
    for (let index = 0; index < aliases.length; index++) {
      const { allocatable, savedSize } = registers[aliases[index]];
      if (allocatable && savedSize >= leastSaved) this.writtenBefore[aliases[index]] = instruction + 1;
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
      if (this.admits[location] === problem.classOf(value)) return;
      this.misplaced(instruction, value, location, registerFault(this.machine, location, problem.classOf(value)));
    } else if (!this.machine.classes[problem.classOf(value)].spillable) {
      this.misplaced(instruction, value, location, 'but its class cannot be spilled');
    } else if (this.allocation.sizeOfSlot(slotAt(location)) < problem.sizeOf(value)) {
      this.misplaced(instruction, value, location, 'which is too narrow');
    }
  }

  private def(instruction: InstructionId, operand: OperandId, location: Location): void {
    const { machine, problem, takenBefore } = this;
    const firstRegister = this.allocation.slotCount + 1;
    if (takenBefore[firstRegister + location] > problem.firstOperand(instruction)) this.rivalDefs(instruction, operand);
    takenBefore[firstRegister + location] = operand + 1;
    if (!isRegister(location) || this.admits[location] === NONE) return;
    this.writtenBefore[location] = instruction + 1;
    if (!machine.hasOverlap) return;
    this.noteWritten(instruction, location, 0);
    for (const alias of machine.registers[location].aliases) takenBefore[firstRegister + alias] = operand + 1;
  }

  /** Only defs for different edges may collide, and those of a reserved register, which keeps nothing. */
  private rivalDefs(instruction: InstructionId, def: OperandId): void {
    const { machine, problem, allocation } = this;
    const location = allocation.locationOf(def);
    if (problem.valueIs(problem.valueOf(def), ValueTrait.Pinned)) return;
    for (let rival = problem.firstOperand(instruction); rival < def; rival++) {
      const taken = allocation.locationOf(rival);
      if (!problem.isDef(rival) || !collide(machine, location, taken)) continue;
      const [edge, rivalEdge] = [problem.edgeOf(def), problem.edgeOf(rival)];
      if (edge !== NONE && rivalEdge !== NONE && edge !== rivalEdge) continue;
      const overlap = taken === location ? '' : `which overlaps ${describeLocation(machine, taken)}, `;
      const fault = `${overlap}where ${problem.describeValue(problem.valueOf(rival))} is defined too`;
      this.misplaced(instruction, problem.valueOf(def), location, fault);
    }
  }

  private clobbers(instruction: InstructionId): void {
    const { machine, problem, allocation } = this;
    const isCall = problem.instructionIs(instruction, InstructionTrait.Call);
    for (let index = 0; index < problem.clobberCount(instruction); index++) {
      const register = problem.clobberOf(instruction, index);
      this.noteWritten(instruction, register, isCall ? 1 : 0);
      for (let def = problem.firstOperand(instruction); def < problem.endOperand(instruction); def++) {
        const location = allocation.locationOf(def);
        if (!problem.isDef(def) || !machine.overlaps(register, location)) continue;
        if (problem.fixedRegisterOf(instruction, def) === location || problem.isTemporary(def)) continue;
        this.misplaced(instruction, problem.valueOf(def), location, 'which the instruction clobbers');
      }
    }
  }

  private misplaced(instruction: InstructionId, value: ValueId, location: Location, fault: string): never {
    const where = describeLocation(this.machine, location);
    reject(this.problem, instruction, `${this.problem.describeValue(value)} is in ${where}, ${fault}`);
  }
}

/** By frame object: 1 if a value lives in it. */
function findHomes({ columns }: Problem): Uint8Array {
  const isHome = newBytes(columns.frameObjectSize.length);
  for (const object of columns.valueFrameObject) if (object !== NONE) isHome[object] = 1;
  return isHome;
}

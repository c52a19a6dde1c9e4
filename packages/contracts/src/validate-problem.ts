import { type Fault, firstAbove } from './columns.js';
import { AllocationError } from './errors.js';
import { type BlockId, type EdgeId, type InstructionId, NONE, type OperandId, type ValueId } from './ids.js';
import type { Machine } from './machine.js';
import { CODELESS, Constraint, InstructionTrait, problemCheck, Role, ValueTrait } from './problem-columns.js';
import type { Problem } from './problem.js';
import { newBytes, newIntegers } from './slabs.js';
import { validateRarities } from './validate-rarities.js';

/** Checks the columns against their schema, and then what they mean on this Machine, in linear time. */
export function validateProblem(machine: Machine, problem: Problem): void {
  const fault = problemCheck.faultOf(problem.columns);
  if (fault !== undefined) throw new AllocationError('invalid-problem', problem, undefined, fault);
  new MeaningCheck(machine, problem).run();
  if (problem.hasRareColumns || machine.hasUnspillable) validateRarities(machine, problem);
}

/** Costs are sums and products of frequencies, and must stay finite. */
const GREATEST_FREQUENCY = 1e100;

/** Each pass runs flat down one kind of column, and looks closer only at the entries that are not plain. */
class MeaningCheck {
  /** For each value, the instruction after the latest that defines it, and likewise for blocks that take it. */
  private readonly definedBefore: Int32Array;
  private readonly parameterBefore: Int32Array;
  private readonly isTied: Uint8Array;
  private hasPinned = false;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
  ) {
    this.definedBefore = newIntegers(problem.valueCount);
    this.parameterBefore = newIntegers(problem.valueCount);
    this.isTied = newBytes(problem.operandCount);
  }

  run(): void {
    this.checkValues();
    this.checkBlocks();
    this.checkOperands();
    this.checkInstructions();
    this.checkEdges();
    if (this.hasPinned) this.checkPinned();
  }

  private checkValues(): void {
    const { problem } = this;
    const { classes } = this.machine;
    const { valueClass, valueSize, valueTraits, valueFrameObject } = problem.columns;
    const isHomed = newBytes(problem.columns.frameObjectSize.length);
    for (let value = 0; value < valueClass.length; value++) {
      const classId = valueClass[value];
      const size = valueSize[value];
      const fits = classId >= 0 && classId < classes.length && size > 0 && size <= classes[classId].size;
      if (fits && ((size & (size - 1)) | valueTraits[value]) === 0 && valueFrameObject[value] === NONE) continue;
      const fault = this.valueFault(value, isHomed);
      if (fault !== undefined) this.report(undefined, `${problem.describeValue(value)} ${fault}`);
    }
  }

  private checkBlocks(): void {
    const { problem } = this;
    for (let block = 0; block < problem.blockCount; block++) {
      const fault = this.blockFault(block);
      if (fault !== undefined) this.report(undefined, `${problem.describeBlock(block)} ${fault}`);
    }
  }

  private checkOperands(): void {
    const { problem, definedBefore } = this;
    const { operandValue, operandRole, operandConstraint, valueTraits } = problem.columns;
    const { operandInstruction } = problem.flow;
    let lastOverlapChecked = NONE;
    for (let operand = 0; operand < operandValue.length; operand++) {
      const at = operandInstruction[operand];
      const role: Role = operandRole[operand];
      const constraint: Constraint = operandConstraint[operand];
      if (constraint !== Constraint.Register && constraint !== Constraint.Any) {
        this.reportOperand(operand, this.constraintFault(operand, problem.firstOperand(at), problem.endOperand(at)));
      }
      if (role === Role.Use) continue;
      if (role !== Role.Def && lastOverlapChecked !== at) this.checkOverlaps((lastOverlapChecked = at));
      if (role === Role.LateUse) continue;
      const value = operandValue[operand];
      if (definedBefore[value] === at + 1) this.reportOperand(operand, 'is defined twice');
      if ((valueTraits[value] & ValueTrait.Rematerialisable) !== 0) this.checkRepeatable(at, operand);
      definedBefore[value] = at + 1;
    }
  }

  private checkInstructions(): void {
    const { problem } = this;
    const { instructionTraits, instructionClobberStart, clobberRegister } = problem.columns;
    const { registers } = this.machine;
    for (let at = 0; at < instructionTraits.length; at++) {
      const traits = instructionTraits[at];
      if ((traits & (InstructionTrait.MapsRegisters | InstructionTrait.Safepoint)) === InstructionTrait.MapsRegisters) {
        this.report(at, 'it maps registers, but is no safepoint');
      }
      if ((traits & (CODELESS | InstructionTrait.Commutes)) === 0) continue;
      this.report(at, (traits & CODELESS) !== 0 ? this.codelessFault(at) : this.commuteFault(at));
    }
    for (let clobber = 0; clobber < clobberRegister.length; clobber++) {
      const register = clobberRegister[clobber];
      if (register >= 0 && register < registers.length && registers[register].classId !== NONE) continue;
      const at = firstAbove(instructionClobberStart, 0, problem.instructionCount, clobber) - 1;
      this.report(at, `it clobbers unknown register ${register}`);
    }
  }

  private checkEdges(): void {
    const { problem } = this;
    for (let edge = 0; edge < problem.edgeCount; edge++) {
      const fault = this.edgeFault(edge);
      if (fault !== undefined) this.report(problem.terminatorOf(problem.flow.sourceOf(edge)), fault);
    }
  }

  private checkPinned(): void {
    const { problem } = this;
    const registers = new Map<ValueId, number>();
    for (let operand = 0; operand < problem.operandCount; operand++) {
      const value = problem.valueOf(operand);
      if (!problem.valueIs(value, ValueTrait.Pinned)) continue;
      const register = registers.get(value) ?? problem.detailOf(operand);
      registers.set(value, register);
      if (problem.constraintOf(operand) !== Constraint.Fixed || problem.detailOf(operand) !== register) {
        this.reportOperand(operand, 'is pinned to a reserved register, so each of its operands must be fixed to that');
      }
      const at = problem.flow.instructionOf(operand);
      const commutes = operand === problem.commutingOperand(at, 0) || operand === problem.commutingOperand(at, 1);
      if (commutes || problem.tiedDefOf(operand) !== NONE) {
        this.reportOperand(operand, 'is pinned to a reserved register, so it can neither commute nor be tied');
      }
    }
  }

  private reportOperand(operand: OperandId, fault: Fault): void {
    const { problem } = this;
    if (fault === undefined) return;
    this.report(problem.flow.instructionOf(operand), `${problem.describeValue(problem.valueOf(operand))} ${fault}`);
  }

  private isTerminator(instruction: InstructionId): boolean {
    return this.problem.terminatorOf(this.problem.flow.blockOf(instruction)) === instruction;
  }

  private report(instruction: InstructionId | undefined, fault: Fault): void {
    if (fault !== undefined) throw new AllocationError('invalid-problem', this.problem, instruction, fault);
  }

  private valueFault(value: ValueId, isHomed: Uint8Array): Fault {
    const { machine, problem } = this;
    const classId = problem.classOf(value);
    if (classId < 0 || classId >= machine.classes.length) return `has a class that machine \`${machine.name}\` lacks`;
    const size = problem.sizeOf(value);
    const most = machine.classes[classId].size;
    if (size < 1 || size > most || (size & (size - 1)) !== 0) return `needs a size that is a power of two to ${most}`;
    const object = problem.frameObjectOf(value);
    if (problem.valueIs(value, ValueTrait.Pinned)) {
      this.hasPinned = true;
      const isPlain = problem.columns.valueTraits[value] === ValueTrait.Pinned && object === NONE;
      if (!isPlain) return 'is pinned to a reserved register, so it can have no other trait and no frame object';
    }
    if (!machine.classes[classId].spillable && (problem.valueIs(value, ValueTrait.MemoryBound) || object !== NONE)) {
      return `is bound to memory or in a frame object, but class ${machine.classes[classId].name} cannot be spilled`;
    }
    if (problem.valueIs(value, ValueTrait.Rematerialisable)) {
      const needsSlot = problem.valueIs(value, ValueTrait.Reference | ValueTrait.MemoryBound) || object !== NONE;
      if (needsSlot) return 'is rematerialisable, so it cannot be a reference, bound to memory or in a frame object';
    }
    if (object === NONE) return undefined;
    if (isHomed[object] === 1) return 'shares its frame object with another value';
    isHomed[object] = 1;
    return problem.columns.frameObjectSize[object] < size ? 'is wider than its frame object' : undefined;
  }

  private blockFault(block: BlockId): Fault {
    const { problem } = this;
    if (problem.firstInstruction(block) === problem.endInstruction(block)) return 'needs a terminator';
    const { blockFrequency } = problem.columns;
    if (blockFrequency.length > 0 && blockFrequency[block] > GREATEST_FREQUENCY)
      return `is too hot: a frequency is at most ${GREATEST_FREQUENCY}; scale them all down`;
    if (block === 0 && problem.parameterCount(block) > 0) return 'is the entry: give it fixed defs, not parameters';
    for (let index = 0; index < problem.parameterCount(block); index++) {
      const value = problem.parameterOf(block, index);
      if (this.parameterBefore[value] === block + 1) return `has ${problem.describeValue(value)} as a parameter twice`;
      if (problem.valueIs(value, ValueTrait.Rematerialisable)) return 'has a rematerialisable parameter';
      if (problem.valueIs(value, ValueTrait.Pinned)) return 'has a parameter that is pinned to a reserved register';
      this.parameterBefore[value] = block + 1;
    }
    return undefined;
  }

  private edgeFault(edge: EdgeId): Fault {
    const { problem } = this;
    const target = problem.targetOf(edge);
    const given = problem.columns.edgeArgumentStart[edge + 1] - problem.columns.edgeArgumentStart[edge];
    const taken = problem.parameterCount(target);
    if (given !== taken) return `${problem.describeBlock(target)} takes ${taken} arguments, but is given ${given}`;
    let fault: Fault;
    for (let index = 0; index < taken; index++) {
      fault ??= this.copyFault(problem.parameterOf(target, index), problem.argumentOf(edge, index));
    }
    return fault;
  }

  private copyFault(to: ValueId, from: ValueId): Fault {
    const { problem } = this;
    if (this.hasPinned && problem.valueIs(from, ValueTrait.Pinned)) {
      return `${problem.describeValue(from)} is pinned to a reserved register, so only an instruction can copy it`;
    }
    const alike =
      problem.classOf(to) === problem.classOf(from) &&
      problem.sizeOf(to) === problem.sizeOf(from) &&
      problem.valueIs(to, ValueTrait.Reference) === problem.valueIs(from, ValueTrait.Reference);
    if (alike) return undefined;
    const pair = `${problem.describeValue(from)} to ${problem.describeValue(to)}`;
    return `a copy of ${pair} needs one class and one size, and both or neither to be references`;
  }

  /** For an instruction with a late use or an early def. */
  private checkOverlaps(instruction: InstructionId): void {
    const { problem } = this;
    const roleOfDef = new Map<ValueId, Role>();
    const end = problem.endOperand(instruction);
    for (let operand = problem.firstOperand(instruction); operand < end; operand++) {
      if (problem.isDef(operand)) roleOfDef.set(problem.valueOf(operand), problem.roleOf(operand));
    }
    for (let operand = problem.firstOperand(instruction); operand < end; operand++) {
      const value = problem.valueOf(operand);
      if (problem.isDef(operand) || !roleOfDef.has(value)) continue;
      if (problem.roleOf(operand) === Role.Use && roleOfDef.get(value) === Role.Def) continue;
      const name = problem.describeValue(value);
      this.report(instruction, `the old and the new contents of ${name} are needed at once: use two values`);
    }
  }

  private constraintFault(operand: OperandId, first: OperandId, end: OperandId): Fault {
    const { machine, problem } = this;
    const classId = problem.classOf(problem.valueOf(operand));
    const detail = problem.detailOf(operand);
    switch (problem.constraintOf(operand)) {
      case Constraint.Fixed: {
        const register = machine.registers[detail];
        if (register?.classId !== classId) {
          const isBesidePart = problem.hasPart(operand) || problem.hasPart(problem.tiedDefOf(operand));
          const wayOut = isBesidePart ? ": beside a part, name the whole value's register" : '';
          return `is fixed to a register outside its class${wayOut}`;
        }
        const isPinned = this.hasPinned && problem.valueIs(problem.valueOf(operand), ValueTrait.Pinned);
        if (!isPinned)
          return register.allocatable
            ? undefined
            : `is fixed to \`${register.name}\`, which is reserved, but is not pinned`;
        const alias = register.aliases.find((id) => machine.registers[id].allocatable);
        if (alias === undefined) return undefined;
        return `is pinned to \`${register.name}\`, but \`${machine.registers[alias].name}\` is allocatable`;
      }
      case Constraint.Subset:
        return machine.subsets[detail]?.classId === classId ? undefined : 'is held to a subset outside its class';
      case Constraint.State:
        return problem.isDef(operand) ? 'is a def, so it cannot be `state`' : undefined;
      case Constraint.Tied:
        return detail >= 0 && first + detail < end ? this.tieFault(operand, first + detail) : 'is tied to no operand';
      default:
        return undefined;
    }
  }

  private tieFault(def: OperandId, use: OperandId): Fault {
    const { problem } = this;
    if (problem.roleOf(def) !== Role.Def || problem.roleOf(use) !== Role.Use) return 'must be a def tied to a use';
    const constraint = problem.constraintOf(use);
    if (constraint === Constraint.Stack || constraint === Constraint.State) return 'is tied to `stack` or `state`';
    if (problem.classOf(problem.valueOf(def)) !== problem.classOf(problem.valueOf(use)))
      return 'is tied across classes';
    if (this.isTied[use] === 1) return 'is tied to a use that another def is tied to';
    this.isTied[use] = 1;
    return undefined;
  }

  private checkRepeatable(instruction: InstructionId, def: OperandId): void {
    const { problem } = this;
    const isRepeatable =
      this.definedBefore[problem.valueOf(def)] === 0 &&
      !this.isTerminator(instruction) &&
      problem.endOperand(instruction) - problem.firstOperand(instruction) === 1 &&
      problem.constraintOf(def) === Constraint.Register &&
      problem.clobberCount(instruction) === 0 &&
      problem.columns.instructionTraits[instruction] === InstructionTrait.None;
    if (isRepeatable) return;
    this.reportOperand(def, 'is rematerialisable, so it needs one `reg` def, alone in a plain instruction');
  }

  private codelessFault(instruction: InstructionId): Fault {
    const { problem } = this;
    const isTerminator = this.isTerminator(instruction);
    const traits = problem.columns.instructionTraits[instruction];
    const isCopy = traits === InstructionTrait.Copy;
    if (isTerminator || problem.clobberCount(instruction) > 0 || !(isCopy || traits === InstructionTrait.Undefined)) {
      return 'a copy or an `undefined` has no code, so it can be no terminator and have no clobber or other trait';
    }
    const first = problem.firstOperand(instruction);
    const count = problem.endOperand(instruction) - first;
    const shape = isCopy ? 'a copy needs pairs of a def and a use, all `any`' : '`undefined` needs defs, all `any`';
    if (isCopy && count % 2 !== 0) return shape;
    let fault: Fault;
    for (let position = 0; position < count; position++) {
      const operand = first + position;
      const isSource = isCopy && position % 2 === 1;
      if (problem.roleOf(operand) !== (isSource ? Role.Use : Role.Def)) return shape;
      if (problem.constraintOf(operand) !== Constraint.Any) return shape;
      if (isSource) fault ??= this.copyFault(problem.valueOf(operand - 1), problem.valueOf(operand));
    }
    return fault;
  }

  private commuteFault(instruction: InstructionId): Fault {
    const { problem } = this;
    const second = problem.commutingOperand(instruction, 1);
    if (second === NONE) return 'it commutes, so it needs two uses';
    const first = problem.commutingOperand(instruction, 0);
    const sameClass = problem.classOf(problem.valueOf(first)) === problem.classOf(problem.valueOf(second));
    return sameClass ? undefined : 'the inputs that commute must be of one class';
  }
}

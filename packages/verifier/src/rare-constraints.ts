/** The second net's local checks of parts, further subsets, groups, sealed edges and register maps. */
import { type Allocation, type GroupId, type InstructionId, InstructionTrait, isRegister } from '@placement/contracts';
import { type Machine, NONE, type OperandId, type Problem, type RegisterId, Registers } from '@placement/contracts';
import { ValueTrait } from '@placement/contracts';
import { describeLocation, reject } from './rejection.js';

type Fault = string | undefined;

/** Each operand must already be known to meet its own constraint. */
export function checkRareConstraints(machine: Machine, problem: Problem, allocation: Allocation): void {
  const check = new RareCheck(machine, problem, allocation);
  const { flow } = problem;
  const report = (at: InstructionId, fault: Fault): void => {
    if (fault !== undefined && flow.isReachable(flow.blockOf(at))) reject(problem, at, fault);
  };
  for (let operand = 0; problem.hasRareColumns && operand < problem.operandCount; operand++) {
    report(flow.instructionOf(operand), check.operandFault(operand));
  }
  for (let group = 0; group < problem.groupCount; group++) {
    report(flow.instructionOf(problem.firstMember(group)), check.groupFault(group));
  }
  for (let edge = 0; edge < problem.edgeCount; edge++) {
    if (!flow.isSealed(edge) || !allocation.hasEdits(allocation.gapOn(edge))) continue;
    const target = problem.describeBlock(problem.targetOf(edge));
    report(problem.terminatorOf(flow.sourceOf(edge)), `edits stand on its edge to ${target}, which cannot be split`);
  }
  for (let at = 0; allocation.columns.mapRegister !== undefined && at < problem.instructionCount; at++) {
    report(at, check.registerMapFault(at));
  }
}

export function narrowestReference(problem: Problem): number {
  let narrowest = Infinity;
  for (let value = 0; value < problem.valueCount; value++) {
    if (problem.valueIs(value, ValueTrait.Reference)) narrowest = Math.min(narrowest, problem.sizeOf(value));
  }
  return narrowest === Infinity ? 0 : narrowest;
}

class RareCheck {
  private referenceSize: number | undefined = undefined;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly allocation: Allocation,
  ) {}

  operandFault(operand: OperandId): Fault {
    const { machine, problem } = this;
    const location = this.allocation.locationOf(operand);
    if (!isRegister(location)) return undefined;
    const subset = problem.extraSubsetOf(operand);
    if (subset !== NONE && !Registers.has(machine.subsets[subset].registers, location)) {
      return `${this.describe(operand)}, but needs a register of ${machine.subsets[subset].name}`;
    }
    const part = problem.partOf(machine, operand);
    if (part === undefined || part.of(location) !== NONE) return undefined;
    return `${this.describe(operand)}, which has no part of class ${machine.classes[part.classId].name} at byte ${part.offset}`;
  }

  groupFault(group: GroupId): Fault {
    const { machine, problem, allocation } = this;
    const first = problem.firstMember(group);
    let wholes = problem.memberPartOf(machine, first).wholesAround(allocation.locationOf(first));
    for (let member = first; member < problem.endMember(group); member++) {
      const part = problem.memberPartOf(machine, member);
      wholes = wholes.filter((whole) => part.of(whole) === allocation.locationOf(member));
      if (wholes.length > 0) continue;
      const { name } = machine.classes[part.wholeClass];
      return `${this.describe(member)}, so its group does not fill a register of class ${name}`;
    }
    return undefined;
  }

  registerMapFault(at: InstructionId): Fault {
    const mapped = this.allocation.registerMapOf(at);
    if (mapped.length === 0) return undefined;
    if (!this.problem.instructionIs(at, InstructionTrait.MapsRegisters)) {
      return 'its stack map has registers, but it is no safepoint that maps registers';
    }
    if (new Set(mapped).size < mapped.length) return 'its stack map has a register twice';
    const lost = mapped.find((register) => !this.outlasts(at, register));
    if (lost === undefined) return undefined;
    return `its stack map has ${describeLocation(this.machine, lost)}, in which no reference outlasts it`;
  }

  private outlasts(at: InstructionId, register: RegisterId): boolean {
    const { machine, problem, allocation } = this;
    const { allocatable, savedSize } = machine.registers[register];
    this.referenceSize ??= narrowestReference(problem);
    if (!allocatable || (problem.instructionIs(at, InstructionTrait.Call) && savedSize < this.referenceSize))
      return false;
    for (let index = 0; index < problem.clobberCount(at); index++) {
      if (machine.overlaps(register, problem.clobberOf(at, index))) return false;
    }
    for (let def = problem.firstOperand(at); def < problem.endOperand(at); def++) {
      if (problem.isDef(def) && machine.overlaps(register, allocation.locationOf(def))) return false;
    }
    return true;
  }

  private describe(operand: OperandId): string {
    const where = describeLocation(this.machine, this.allocation.locationOf(operand));
    return `${this.problem.describeValue(this.problem.valueOf(operand))} is in ${where}`;
  }
}

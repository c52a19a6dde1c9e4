/** What `validateProblem` checks only where a Problem or its Machine has something rare. */
import type { Fault } from './columns.js';
import { AllocationError } from './errors.js';
import { type EdgeId, type GroupId, type InstructionId, NONE, type OperandId, type RegisterId } from './ids.js';
import type { Machine } from './machine.js';
import { CODELESS, Constraint, InstructionTrait, Role, ValueTrait } from './problem-columns.js';
import type { Problem } from './problem.js';
import { Registers } from './register-set.js';

/** The rest of the Problem must be valid. */
export function validateRarities(machine: Machine, problem: Problem): void {
  const check = new RarityCheck(machine, problem);
  const report = (at: InstructionId, fault: Fault): void => {
    if (fault !== undefined) throw new AllocationError('invalid-problem', problem, at, fault);
  };
  for (let operand = 0; operand < problem.operandCount; operand++) {
    const at = problem.flow.instructionOf(operand);
    const fault = check.operandFault(at, operand);
    report(at, fault && `${problem.describeValue(problem.valueOf(operand))} ${fault}`);
  }
  for (let group = 0; group < problem.groupCount; group++) {
    report(problem.flow.instructionOf(problem.firstMember(group)), check.groupFault(group));
  }
  for (let edge = 0; edge < problem.edgeCount; edge++) {
    if (problem.flow.isSealed(edge)) report(problem.terminatorOf(problem.flow.sourceOf(edge)), check.sealFault(edge));
  }
}

class RarityCheck {
  /** For a source and a target, the first sealed edge between them. */
  private readonly sealedEdges = new Map<number, EdgeId>();

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
  ) {}

  operandFault(at: InstructionId, operand: OperandId): Fault {
    const { machine, problem } = this;
    const value = problem.valueOf(operand);
    const { spillable, name } = machine.classes[problem.classOf(value)];
    const constraint = problem.constraintOf(operand);
    if (!spillable && constraint === Constraint.Stack) return `is \`stack\`, but class ${name} cannot be spilled`;
    const subset = problem.extraSubsetOf(operand);
    const hasPart = problem.hasPart(operand);
    const edge = problem.edgePositionOf(operand);
    if (subset === NONE && !hasPart && edge === NONE) return undefined;
    if (problem.instructionIs(at, CODELESS)) return 'has a part, a subset or an edge, but the instruction has no code';
    if (problem.valueIs(value, ValueTrait.Pinned)) return 'is pinned, so it can have no part, subset or edge';
    if (problem.isDef(operand) && problem.valueIs(value, ValueTrait.Rematerialisable)) {
      return 'is rematerialisable, so its def can have no part or subset';
    }
    if (subset !== NONE && machine.subsets[subset]?.classId !== problem.classOf(value)) {
      return 'is held to a subset outside its class';
    }
    if (subset !== NONE && constraint !== Constraint.Subset && constraint !== Constraint.Fixed) {
      return 'has a further subset, so it must be held to a subset or be fixed';
    }
    return (
      (hasPart ? this.partFault(at, operand) : undefined) ?? (edge === NONE ? undefined : this.edgeFault(at, operand))
    );
  }

  private partFault(at: InstructionId, operand: OperandId): Fault {
    const { machine, problem } = this;
    const value = problem.valueOf(operand);
    const partClass = problem.columns.operandPartClass?.[operand] ?? NONE;
    const part = partClass < machine.classes.length ? problem.partOf(machine, operand) : undefined;
    if (part === undefined) return `has a part of a class that machine \`${machine.name}\` lacks`;
    if (Registers.isEmpty(part.wholes)) {
      const [whole, inner] = [machine.classes[part.wholeClass].name, machine.classes[partClass].name];
      return `has no such part: no register of class ${whole} has one of class ${inner} at byte ${part.offset}`;
    }
    if (part.offset + part.size > problem.sizeOf(value)) return 'is too narrow to have that part';
    if (problem.valueIs(value, ValueTrait.Reference)) return 'is a reference, so it has no parts';
    if (problem.constraintOf(operand) === Constraint.Tied) {
      const use = problem.governorOf(at, operand);
      if (this.mayDestroy(at, problem.fixedRegisterOf(at, use)))
        return 'keeps the rest of an input, which a call or a clobber would destroy';
      if (this.commutes(at, use)) return 'keeps the rest of an input, so that input cannot commute';
      const old = problem.valueOf(use);
      const isAlike = problem.sizeOf(old) === problem.sizeOf(value) && !problem.valueIs(old, ValueTrait.Reference);
      return isAlike ? undefined : 'keeps the rest of an input, which must have its size and be no reference';
    }
    if (!this.commutes(at, operand)) return undefined;
    const inputs = [problem.commutingOperand(at, 0), problem.commutingOperand(at, 1)];
    const isShared = inputs.every(
      (input) =>
        problem.columns.operandPartClass?.[input] === partClass &&
        problem.columns.operandPartOffset?.[input] === part.offset,
    );
    return isShared ? undefined : 'commutes, so the other input must read the same part';
  }

  private mayDestroy(at: InstructionId, fixed: RegisterId): boolean {
    const { machine, problem } = this;
    for (let index = 0; index < problem.clobberCount(at); index++) {
      if (machine.overlaps(problem.clobberOf(at, index), fixed)) return true;
    }
    return problem.instructionIs(at, InstructionTrait.Call);
  }

  private commutes(at: InstructionId, operand: OperandId): boolean {
    return operand === this.problem.commutingOperand(at, 0) || operand === this.problem.commutingOperand(at, 1);
  }

  private edgeFault(at: InstructionId, def: OperandId): Fault {
    const { problem } = this;
    const block = problem.flow.blockOf(at);
    if (problem.roleOf(def) !== Role.Def || problem.constraintOf(def) === Constraint.Tied) {
      return 'is for one edge, so it must be a def that is neither early nor tied';
    }
    const hasEdge = problem.terminatorOf(block) === at && problem.edgeOf(def) < problem.endEdge(block);
    return hasEdge ? undefined : `is for edge ${problem.edgePositionOf(def)}, which the instruction lacks`;
  }

  groupFault(group: GroupId): Fault {
    const { machine, problem } = this;
    const first = problem.firstMember(group);
    const at = problem.flow.instructionOf(first);
    const whole = machine.classes[problem.classOfGroup(group)];
    if (whole === undefined) return `a group has a class that machine \`${machine.name}\` lacks`;
    if (problem.endMember(group) > problem.endOperand(at)) return 'a group must lie within one instruction';
    for (let member = first; member < problem.endMember(group); member++) {
      const value = problem.valueOf(member);
      const name = problem.describeValue(value);
      const constraint = problem.constraintOf(member);
      if (problem.roleOf(member) !== problem.roleOf(first)) return "a group's members must have one role";
      if (constraint !== Constraint.Register && constraint !== Constraint.Subset) {
        return `${name} is in a group, so it must be \`reg\` or held to a subset`;
      }
      const isRepeated = problem.isDef(member) && problem.valueIs(value, ValueTrait.Rematerialisable);
      if (problem.hasPart(member) || problem.edgeOf(member) !== NONE || isRepeated || this.commutes(at, member)) {
        return `${name} is in a group, so it can have no part or edge, cannot commute, and is no def to repeat`;
      }
      const part = problem.memberPartOf(machine, member);
      if (Registers.isEmpty(part.groupWholes)) {
        const inner = machine.classes[part.classId].name;
        return `${name} is in a group, but no register of class ${whole.name} has one of class ${inner} at byte ${part.offset}`;
      }
    }
    return undefined;
  }

  sealFault(edge: EdgeId): Fault {
    const { problem } = this;
    const [source, target] = [problem.flow.sourceOf(edge), problem.targetOf(edge)];
    const key = source * problem.blockCount + target;
    const twin = this.sealedEdges.get(key) ?? edge;
    this.sealedEdges.set(key, twin);
    for (let index = 0; index < problem.parameterCount(target); index++) {
      if (problem.argumentOf(edge, index) === problem.argumentOf(twin, index)) continue;
      return `two of its edges to ${problem.describeBlock(target)} cannot be split, so they must pass the same arguments`;
    }
    return undefined;
  }
}

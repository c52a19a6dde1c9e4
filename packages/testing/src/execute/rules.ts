import { Constraint, InstructionTrait, isRegister, isSlot, NONE, NOWHERE, Registers } from '@placement/contracts';
import { slotAt, ValueTrait } from '@placement/contracts';
import type {
  Allocation,
  EditId,
  InstructionId,
  Location,
  Machine,
  OperandId,
  Problem,
  ValueId,
} from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import { bytesOf } from './bytes.js';
import { addressesOf } from './storage.js';

type Fault = string | undefined;

/** The operand whose location holds this one's value: the other input, where the two are swapped. */
export function holderOf(problem: Problem, allocation: Allocation, at: InstructionId, operand: OperandId): OperandId {
  if (!allocation.isSwapped(at)) return operand;
  const [first, second] = [problem.commutingOperand(at, 0), problem.commutingOperand(at, 1)];
  if (operand === first) return second;
  return operand === second ? first : operand;
}

export function describeLocation(machine: Machine, location: Location): string {
  if (location === NOWHERE) return 'no place';
  return isRegister(location) ? machine.registers[location].name : `slot ${slotAt(location)}`;
}

/** The rules that an Allocation must keep whatever its locations hold. */
export class Rules {
  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly allocation: Allocation,
  ) {}

  /** The first that reachable code breaks. */
  firstFault(): Fault {
    const { problem, allocation } = this;
    for (const block of problem.flow.reversePostorder) {
      const last = problem.terminatorOf(block);
      for (let at = problem.firstInstruction(block); at <= last; at++) {
        const edges = at === last ? between(problem.firstEdge(block), problem.endEdge(block)) : [];
        const gaps = [
          allocation.gapBefore(at),
          allocation.gapAfter(at),
          ...edges.map((edge) => allocation.gapOn(edge)),
        ];
        const edits = gaps.flatMap((gap) => between(allocation.firstEdit(gap), allocation.endEdit(gap)));
        const fault =
          at === last && allocation.hasEdits(allocation.gapAfter(at))
            ? 'edits follow a terminator'
            : (this.instructionFault(at) ?? firstOf(edits, (edit) => this.editFault(edit)));
        if (fault !== undefined) return `${problem.describeInstruction(at)}: ${fault}`;
        if (edges.some((edge) => problem.flow.isSealed(edge) && allocation.hasEdits(allocation.gapOn(edge)))) {
          return `${problem.describeInstruction(at)}: edits stand on an edge that cannot be split`;
        }
      }
    }
    return undefined;
  }

  private describe(location: Location): string {
    return describeLocation(this.machine, location);
  }

  private editFault(edit: EditId): Fault {
    const { problem, allocation } = this;
    const [value, from, to] = [allocation.valueOf(edit), allocation.from(edit), allocation.to(edit)];
    const fault =
      this.fitFault(value, from) ??
      this.fitFault(value, to) ??
      this.writeFault(to) ??
      (from !== to && this.collide(from, to) ? 'has ends that overlap' : undefined);
    return (
      fault && `an edit of ${problem.describeValue(value)} from ${this.describe(from)} to ${this.describe(to)} ${fault}`
    );
  }

  private instructionFault(at: InstructionId): Fault {
    const { problem, allocation } = this;
    if (allocation.isSwapped(at) && !problem.instructionIs(at, InstructionTrait.Commutes)) return 'it does not commute';
    if (allocation.registerMapOf(at).length > 0 && !problem.instructionIs(at, InstructionTrait.MapsRegisters))
      return 'it maps no registers';
    if (allocation.registerMapOf(at).some((id) => !this.machine.registers[id].allocatable))
      return 'it maps a reserved register';
    if (problem.instructionIs(at, InstructionTrait.Copy | InstructionTrait.Undefined)) return undefined;
    const operands = between(problem.firstOperand(at), problem.endOperand(at));
    const clobbers = between(0, problem.clobberCount(at)).map((index) => problem.clobberOf(at, index));
    const inMemory = operands.filter((operand) => {
      const counts =
        problem.constraintOf(operand) === Constraint.Any || problem.constraintOf(operand) === Constraint.Stack;
      return counts && isSlot(allocation.locationOf(operand));
    });
    if (inMemory.length > problem.memoryLimitOf(at)) return `${inMemory.length} operands in memory are over its limit`;
    const isCall = problem.instructionIs(at, InstructionTrait.Call);
    return (
      firstOf(
        clobbers,
        (register) => this.writeFault(register, isCall) && `its clobber ${this.writeFault(register, isCall)}`,
      ) ??
      firstOf(operands, (operand) => {
        const location = allocation.locationOf(operand);
        const value = problem.valueOf(holderOf(problem, allocation, at, operand));
        if (problem.valueIs(value, ValueTrait.Pinned)) {
          return location === problem.detailOf(operand)
            ? undefined
            : `${problem.describeValue(value)} has left its reserved register`;
        }
        const fault =
          this.fitFault(value, location) ??
          this.constraintFault(at, operand, location) ??
          this.partFault(operand, location) ??
          this.groupFault(operand) ??
          (problem.isDef(operand) && location !== NOWHERE ? this.defFault(at, operand, clobbers) : undefined);
        return fault && `${problem.describeValue(value)} in ${this.describe(location)} ${fault}`;
      })
    );
  }

  private fitFault(value: ValueId, location: Location): Fault {
    const { machine, problem, allocation } = this;
    if (location === NOWHERE)
      return problem.valueIs(value, ValueTrait.Rematerialisable) ? undefined : 'cannot be rematerialised';
    if (isRegister(location)) {
      const { classId, allocatable } = machine.registers[location];
      return allocatable && classId === problem.classOf(value)
        ? undefined
        : 'uses a reserved register or another class';
    }
    if (!machine.classes[problem.classOf(value)].spillable) return 'spills a class that cannot be spilled';
    const object = allocation.frameObjectOf(slotAt(location));
    const room = object === NONE ? allocation.sizeOfSlot(slotAt(location)) : problem.columns.frameObjectSize[object];
    return room < problem.sizeOf(value) ? 'overruns its slot' : undefined;
  }

  private constraintFault(at: InstructionId, operand: OperandId, location: Location): Fault {
    const { machine, problem, allocation } = this;
    const constraint = problem.constraintOf(operand);
    if (constraint === Constraint.State) return undefined;
    if (location === NOWHERE) return problem.isDef(operand) ? undefined : 'is needed in some place';
    if (constraint === Constraint.Any) return undefined;
    if (constraint === Constraint.Tied) {
      return location === allocation.locationOf(problem.governorOf(at, operand)) ? undefined : 'breaks its tie';
    }
    if (constraint === Constraint.Stack) return isSlot(location) ? undefined : 'is needed on the stack';
    const isAdmitted = isRegister(location) && Registers.has(problem.registersFor(machine, operand), location);
    return isAdmitted ? undefined : 'is outside the registers that its constraint allows';
  }

  /** Whether some register of the part's class has just those bytes. */
  private partFault(operand: OperandId, location: Location): Fault {
    const { machine, problem } = this;
    if (!problem.hasPart(operand) || !isRegister(location)) return undefined;
    const bytes = addressesOf(machine, location)
      .slice(...bytesOf(machine, problem, operand))
      .join();
    const isPart = (alias: Location): boolean =>
      machine.registers[alias].classId === problem.columns.operandPartClass?.[operand] &&
      addressesOf(machine, alias).join() === bytes;
    return machine.registers[location].aliases.some(isPart) ? undefined : 'lacks the part that it names';
  }

  /** Whether some register of the group's class starts with its members' bytes. It is asked at the last of them. */
  private groupFault(operand: OperandId): Fault {
    const { machine, problem, allocation } = this;
    const group = problem.groupOf(operand);
    if (group === NONE || operand + 1 < problem.endMember(group)) return undefined;
    const bytes = between(problem.firstMember(group), operand + 1).flatMap((member) =>
      addressesOf(machine, allocation.locationOf(member)),
    );
    const isFilled = (whole: Location): boolean => {
      const { classId, allocatable } = machine.registers[whole];
      return (
        classId === problem.classOfGroup(group) &&
        allocatable &&
        bytes.every((byte, index) => byte === addressesOf(machine, whole)[index])
      );
    };
    return machine.registers[allocation.locationOf(operand)].aliases.some(isFilled)
      ? undefined
      : 'ends a group that fills no register';
  }

  private collide(one: Location, other: Location): boolean {
    if (!isRegister(one) || !isRegister(other)) return one === other;
    const { registers } = this.machine;
    return registers[one].units.some((unit) => registers[other].units.includes(unit));
  }

  private defFault(at: InstructionId, def: OperandId, clobbers: number[]): Fault {
    const { problem, allocation } = this;
    const location = allocation.locationOf(def);
    const meets = (other: OperandId): boolean =>
      problem.isDef(other) &&
      ([NONE, problem.edgeOf(other)].includes(problem.edgeOf(def)) || problem.edgeOf(other) === NONE);
    const rivals = between(problem.firstOperand(at), def).filter(meets);
    if (rivals.some((other) => this.collide(location, allocation.locationOf(other))))
      return 'shares it with another def';
    const mayBeClobbered = problem.fixedRegisterOf(at, def) !== NONE || problem.isTemporary(def);
    if (!mayBeClobbered && clobbers.some((clobber) => this.collide(location, clobber)))
      return 'takes a clobbered register';
    const home = problem.frameObjectOf(problem.valueOf(def));
    const arrivesInHome = home !== NONE && problem.constraintOf(def) === Constraint.Stack;
    if (arrivesInHome && allocation.frameObjectOf(slotAt(location)) !== home) return 'arrives in its frame object';
    return this.writeFault(location);
  }

  private writeFault(location: Location, isByCall = false): Fault {
    const { registers } = this.machine;
    const unreported = (isRegister(location) ? registers[location].aliases : []).find(
      (id) =>
        registers[id].allocatable &&
        (!isByCall || registers[id].savedSize > 0) &&
        !this.allocation.clobbered.includes(id),
    );
    return unreported === undefined ? undefined : `writes ${this.describe(unreported)}, which the clobbered set omits`;
  }
}

function firstOf(ids: number[], faultOf: (id: number) => Fault): Fault {
  return ids.reduce<Fault>((fault, id) => fault ?? faultOf(id), undefined);
}

/**
 * What the rewriter is expected to insert for a choice of homes, priced by `costs`. `homeCost` adds these prices up, and
 * the integer program has a term for each, so the two can't drift apart.
 */
import { type BlockId, Constraint, earlyPoint, type InstructionId, InstructionTrait } from '@placement/contracts';
import { isRegister, latePoint, type Liveness, type Machine, NONE, type OperandId } from '@placement/contracts';
import { type Place, type Problem, type RegisterId, Registers, REMAT, Role, STACK } from '@placement/contracts';
import { type ValueId, ValueTrait, type WeigherInput } from '@placement/contracts';
import { Price } from '@placement/costs';
import { loopWeights } from '@placement/loop-weights';
import { idsBetween, liveSets } from './live-sets.js';

/** Paid unless the value has the register of one of its sources. */
export interface Affinity {
  readonly value: ValueId;
  readonly sources: readonly ValueId[];
  readonly price: number;
}

/** Paid if the value is in the register, unless the other value has one of the homes that excuse it. */
export interface Misfit {
  readonly value: ValueId;
  readonly register: RegisterId;
  readonly other: ValueId;
  readonly excuses: readonly Place[];
  readonly price: number;
}

/** The values of one class that are live at a point, and those of them that need a register there. */
export interface Crowd {
  readonly live: readonly ValueId[];
  readonly needy: readonly ValueId[];
}

/** Paid for each register that an instruction must borrow to stage its operands, at the worse of its two points. */
export interface Shortage {
  readonly crowds: readonly Crowd[];
  readonly registers: number;
  readonly price: number;
}

/** For each operand and edge argument, at the greatest frequency: more than any choice of homes could cost. */
const FORBIDDING_PRICE = 1000;

export class Prices {
  readonly affinities: Affinity[] = [];
  readonly misfits: Misfit[] = [];
  readonly shortages: Shortage[] = [];
  /** By register: paid if it overlaps any value's home. */
  readonly saves: number[];
  /** By point. */
  readonly live: readonly (readonly ValueId[])[];
  /** By value, and then by place, counted from `REMAT`. */
  private readonly homes: Float64Array[];
  /** For what would need a slot in a class that can't be spilled. */
  private readonly forbidding: number;
  private readonly machine: Machine;
  private readonly problem: Problem;
  private readonly liveness: Liveness;

  /** It takes no Weights, so that no plug-in can alter a score. */
  constructor({ machine, problem, liveness }: WeigherInput) {
    [this.machine, this.problem, this.liveness] = [machine, problem, liveness];
    const weights = loopWeights({ problem });
    this.live = liveSets(problem, liveness);
    this.homes = Array.from({ length: problem.valueCount }, () => new Float64Array(machine.registers.length - REMAT));
    this.saves = machine.registers.map(
      ({ isCalleeSaved }) => Number(isCalleeSaved) * Price.save * weights.frequencyOf(0),
    );
    const hottest = idsBetween(0, problem.blockCount).reduce(
      (most, block) => Math.max(most, weights.frequencyOf(block)),
      0,
    );
    this.forbidding =
      FORBIDDING_PRICE * (hottest || 1) * (1 + problem.operandCount + problem.columns.argumentValue.length);
    for (const value of new Set(this.live.flat())) {
      if (!this.isSpillable(value)) this.homes[value][STACK - REMAT] = this.forbidding;
    }
    for (const block of problem.flow.reversePostorder) {
      this.addBlock(block, weights.frequencyOf(block));
      for (const edge of idsBetween(problem.firstEdge(block), problem.endEdge(block))) {
        const target = problem.targetOf(edge);
        for (let index = 0; index < problem.parameterCount(target); index++) {
          const frequency = weights.edgeFrequency(problem, edge);
          this.addCopy(problem.parameterOf(target, index), [problem.argumentOf(edge, index)], frequency);
        }
      }
    }
  }

  /** The callee-saved registers that these homes make the function save. */
  savedFor(homes: readonly Place[]): RegisterId[] {
    const held = new Set(this.live.flatMap((values) => values.map((value) => homes[value])));
    const written = [...held].filter(isRegister).flatMap((register) => this.machine.registers[register].aliases);
    return [...new Set(written)].filter((register) => this.saves[register] > 0);
  }

  /** What a value pays for its home, wherever the others are. */
  ofHome(value: ValueId, place: Place): number {
    return this.homes[value][place - REMAT];
  }

  private isSpillable(value: ValueId): boolean {
    return this.machine.classes[this.problem.classOf(value)].spillable;
  }

  private charge(value: ValueId, priceOf: (place: Place) => number): void {
    const { order } = this.machine.classes[this.problem.classOf(value)];
    for (const place of [REMAT, STACK, ...order]) this.homes[value][place - REMAT] += priceOf(place);
  }

  private addBlock(block: BlockId, frequency: number): void {
    const { problem } = this;
    for (const at of idsBetween(problem.firstInstruction(block), problem.endInstruction(block))) {
      if (problem.instructionIs(at, InstructionTrait.Undefined)) continue;
      const operands = idsBetween(problem.firstOperand(at), problem.endOperand(at)).filter(
        (operand) => !problem.valueIs(problem.valueOf(operand), ValueTrait.Pinned),
      );
      if (problem.instructionIs(at, InstructionTrait.Copy)) {
        for (const def of operands.filter((operand) => problem.isDef(operand))) {
          this.addCopy(problem.valueOf(def), [problem.valueOf(def + 1)], frequency);
        }
        continue;
      }
      this.addOperands(at, operands, frequency);
      this.addObstructions(at, operands, frequency);
      this.addShortages(at, operands, frequency);
      for (const operand of operands) this.addNeighbour(operand, frequency);
      const mapsSlots =
        problem.instructionIs(at, InstructionTrait.Safepoint) &&
        !problem.instructionIs(at, InstructionTrait.MapsRegisters);
      if (mapsSlots) this.addSafepoint(at, frequency);
    }
  }

  private addCopy(value: ValueId, sources: readonly ValueId[], frequency: number): void {
    if (value === sources[0]) return;
    this.affinities.push({ value, sources, price: Price.move * frequency });
    for (const end of [value, sources[0]])
      this.charge(end, (place) => (place === STACK ? Price.stackAccess * frequency : 0));
  }

  private addOperands(at: InstructionId, operands: readonly OperandId[], frequency: number): void {
    const { problem } = this;
    const tied = operands.flatMap((operand) => this.addTie(at, operand, frequency));
    const charged = new Set<string>();
    for (const operand of operands.filter((each) => !tied.includes(each))) {
      const [value, governor] = [problem.valueOf(operand), problem.governorOf(at, operand)];
      // One reload serves all the uses that ask for the same.
      const registers = problem.registersFor(this.machine, governor);
      const need = [value, problem.isDef(operand), problem.constraintOf(governor), registers].join();
      if (charged.has(need)) continue;
      charged.add(need);
      this.charge(value, (place) => this.operandPrice(operand, governor, place) * frequency);
    }
  }

  /** A result that may be in any register starts as a copy of its tied input. Gives the operands that this covers. */
  private addTie(at: InstructionId, def: OperandId, frequency: number): OperandId[] {
    const { problem } = this;
    const input = problem.governorOf(at, def);
    const isFree = [Constraint.Register, Constraint.Any].includes(problem.constraintOf(input));
    if (problem.valueOf(input) === problem.valueOf(def) || !isFree) return [];
    const commuting = [problem.commutingOperand(at, 0), problem.commutingOperand(at, 1)];
    const inputs = commuting.includes(input) ? [input, ...commuting] : [input];
    this.addCopy(problem.valueOf(def), [...new Set(inputs.map((operand) => problem.valueOf(operand)))], frequency);
    // A part, a group or a further subset may narrow it.
    const registers = problem.registersFor(this.machine, input);
    const isAstray = (place: Place): boolean => isRegister(place) && !Registers.has(registers, place);
    this.charge(problem.valueOf(def), (place) => Number(isAstray(place)) * Price.move * frequency);
    return [def, input];
  }

  private operandPrice(operand: OperandId, governor: OperandId, place: Place): number {
    const { machine, problem } = this;
    const constraint = problem.constraintOf(governor);
    if (constraint === Constraint.State || (place === REMAT && problem.isDef(operand))) return 0;
    if (constraint === Constraint.Stack)
      return Price.stackAccess + (place === STACK ? 0 : Price.transfer) + (place === REMAT ? Price.remat : 0);
    if (place === STACK) return constraint === Constraint.Any ? Price.stackAccess : Price.transfer;
    if (place === REMAT) return Price.remat;
    return Registers.has(problem.registersFor(machine, governor), place) ? 0 : Price.move;
  }

  /** A value in the way of a fixed use steps aside, and comes back if it lives on. */
  private addObstructions(at: InstructionId, operands: readonly OperandId[], frequency: number): void {
    const { machine, problem, liveness } = this;
    const fixed = operands.filter((each) => !problem.isDef(each) && problem.constraintOf(each) === Constraint.Fixed);
    for (const operand of fixed) {
      const [other, wanted] = [problem.valueOf(operand), problem.detailOf(operand)];
      for (const value of this.live[earlyPoint(at)]) {
        if (value === other) continue;
        const livesOn = liveness.crosses(value, at);
        const isMovedAnyway = !livesOn && fixed.some((each) => problem.valueOf(each) === value);
        if (isMovedAnyway) continue;
        const price = this.isSpillable(value)
          ? (livesOn ? Price.storeAndReload : Price.move) * frequency
          : this.forbidding;
        const classId = problem.classOf(value);
        for (const register of machine.membersOf(classId, machine.blockedBy(wanted, classId))) {
          this.misfits.push({ value, register, other, excuses: register === wanted ? [wanted] : [], price });
        }
      }
    }
  }

  /** A group's member moves unless it follows the one before it, or that one has no register and can be put in front. */
  private addNeighbour(member: OperandId, frequency: number): void {
    const { machine, problem } = this;
    const group = problem.groupOf(member);
    if (group === NONE || member === problem.firstMember(group)) return;
    const [value, other] = [problem.valueOf(member), problem.valueOf(member - 1)];
    const [own, before] = [problem.memberPartOf(machine, member), problem.memberPartOf(machine, member - 1)];
    const wholes = problem.registersForGroup(machine, group);
    for (const register of machine.membersOf(own.classId, problem.registersFor(machine, member))) {
      const fitting = own.wholesAround(register).filter((whole) => Registers.has(wholes, whole));
      const excuses = value === other ? [] : [STACK, REMAT, ...new Set(fitting.map((whole) => before.of(whole)))];
      this.misfits.push({ value, register, other, excuses, price: Price.move * frequency });
    }
  }

  private addShortages(at: InstructionId, operands: readonly OperandId[], frequency: number): void {
    const { machine, problem } = this;
    const needing = (roles: readonly Role[]): ValueId[] =>
      operands
        .filter((operand) => roles.includes(problem.roleOf(operand)) && this.needsRegister(at, operand))
        .map((operand) => problem.valueOf(operand));
    const points = [
      { live: this.live[earlyPoint(at)], needy: needing([Role.Use, Role.LateUse, Role.EarlyDef]) },
      { live: this.live[latePoint(at)], needy: needing([Role.Def, Role.LateUse, Role.EarlyDef]) },
    ];
    for (const { id, order, spillable } of machine.classes) {
      const crowds = points
        .map((point) => {
          const live = point.live.filter((value) => problem.classOf(value) === id);
          return { live, needy: live.filter((value) => point.needy.includes(value)) };
        })
        .filter(({ live, needy }) => needy.length > 0 && live.length > order.length);
      const price = spillable ? Price.storeAndReload * frequency : this.forbidding;
      if (crowds.length > 0) this.shortages.push({ crowds, registers: order.length, price });
    }
  }

  private needsRegister(at: InstructionId, operand: OperandId): boolean {
    const { problem } = this;
    if (problem.isDef(operand) && problem.valueIs(problem.valueOf(operand), ValueTrait.Rematerialisable)) return false;
    const constraint = problem.constraintOf(problem.governorOf(at, operand));
    return (
      problem.fixedRegisterOf(at, operand) !== NONE || [Constraint.Register, Constraint.Subset].includes(constraint)
    );
  }

  private addSafepoint(at: InstructionId, frequency: number): void {
    for (const value of this.live[earlyPoint(at)]) {
      if (!this.problem.valueIs(value, ValueTrait.Reference) || !this.liveness.crosses(value, at)) continue;
      this.charge(value, (place) => (isRegister(place) ? Price.storeAndReload * frequency : 0));
    }
  }
}

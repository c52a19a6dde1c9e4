import { Constraint, type InstructionId, InstructionTrait, type Machine, NONE } from '@placement/contracts';
import { type OperandId, type Problem, type RegisterId, Registers, Role, ValueTrait } from '@placement/contracts';

/** One operand's claim on a register, or a tied pair's. */
interface Claim {
  /** The registers that would do, best first. */
  readonly choices: readonly RegisterId[];
  readonly isRestricted: boolean;
  readonly allowsMemory: boolean;
  /** What the register must hold at each point: a value, a def's mark, or `NONE`. Equal contents may share. */
  readonly early: number;
  readonly late: number;
}

/**
 * Registers enough for each instruction to have all its operands at once. It seats each instruction's operands, the
 * tightest first, in registers that it has already taken, and takes the next in `preferences` where none is free.
 * It passes over the classes that overlap.
 */
export function demandedRegisters(
  machine: Machine,
  problem: Problem,
  preferences: readonly (readonly RegisterId[])[],
): Set<RegisterId> {
  const demand = new Demand(machine, problem, preferences);
  // What must be taken for restricted operands also serves the others, so they go first.
  for (let at = 0; at < problem.instructionCount; at++) demand.meet(at, ({ isRestricted }) => isRestricted);
  for (let at = 0; at < problem.instructionCount; at++) demand.meet(at, () => true);
  return demand.taken;
}

class Demand {
  readonly taken: Set<RegisterId>;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly preferences: readonly (readonly RegisterId[])[],
  ) {
    this.taken = new Set(problem.columns.clobberRegister);
    for (let operand = 0; operand < problem.operandCount; operand++) {
      if (problem.constraintOf(operand) === Constraint.Fixed) this.taken.add(problem.detailOf(operand));
    }
  }

  meet(at: InstructionId, isWanted: (claim: Claim) => boolean): void {
    if (this.hasRoomToSpare(at)) return;
    const claims = this.claimsOf(at).filter(isWanted).sort(tightestFirst);
    const seats = new Map<RegisterId, { early: number; late: number }>();
    let memoryLeft = this.problem.memoryLimitOf(at);
    for (const claim of claims) {
      const free = claim.choices.filter((register) => {
        const { early = NONE, late = NONE } = seats.get(register) ?? {};
        return agree(early, claim.early) && agree(late, claim.late);
      });
      let register = free.find((one) => seats.has(one)) ?? free.find((one) => this.taken.has(one));
      if (register === undefined && claim.allowsMemory && memoryLeft-- > 0) continue;
      register ??= free.at(0);
      // Only a search could seat this one, so it is left every choice that it had.
      if (register === undefined) return claims.forEach(({ choices }) => choices.forEach((one) => this.taken.add(one)));
      this.taken.add(register);
      const { early = NONE, late = NONE } = seats.get(register) ?? {};
      seats.set(register, { early: Math.max(early, claim.early), late: Math.max(late, claim.late) });
    }
  }

  /** Most instructions restrict nothing, and have no more operands than there are registers taken. */
  private hasRoomToSpare(at: InstructionId): boolean {
    const { problem } = this;
    const [first, end] = [problem.firstOperand(at), problem.endOperand(at)];
    if (problem.clobberCount(at) > 0 || problem.instructionIs(at, InstructionTrait.Call)) return false;
    for (let operand = first; operand < end; operand++) {
      const constraint = problem.constraintOf(operand);
      if (constraint === Constraint.Fixed || constraint === Constraint.Subset) return false;
      let room = 0;
      for (const register of this.preferences[problem.classOf(problem.valueOf(operand))])
        if (this.taken.has(register)) room++;
      if (room < end - first) return false;
    }
    return true;
  }

  private claimsOf(at: InstructionId): Claim[] {
    const { problem } = this;
    const defs = new Map<OperandId, OperandId>();
    const claims: Claim[] = [];
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      if (problem.isDef(operand)) defs.set(problem.governorOf(at, operand), operand);
    }
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      const constraint = problem.constraintOf(operand);
      if (constraint === Constraint.Tied || constraint === Constraint.State) continue;
      const value = problem.valueOf(operand);
      if (problem.valueIs(value, ValueTrait.Pinned) || this.machine.classes[problem.classOf(value)].hasOverlap)
        continue;
      claims.push(this.claimOf(at, operand, defs.get(operand)));
    }
    return claims;
  }

  private claimOf(at: InstructionId, operand: OperandId, def: OperandId | undefined): Claim {
    const { machine, problem } = this;
    const [value, role, constraint] = [
      problem.valueOf(operand),
      problem.roleOf(operand),
      problem.constraintOf(operand),
    ];
    const late = def !== undefined ? problem.valueCount + def : role === Role.LateUse ? value : NONE;
    const early = role === Role.Def ? NONE : role === Role.EarlyDef ? late : value;

    const all = this.preferences[problem.classOf(value)];
    const admitted = problem.registersFor(machine, operand);
    let choices = all.filter((register) => Registers.has(admitted, register));
    if (late !== NONE && constraint !== Constraint.Fixed) {
      const clobbers = Array.from({ length: problem.clobberCount(at) }, (_, index) => problem.clobberOf(at, index));
      const mustSurvive = role === Role.LateUse && problem.instructionIs(at, InstructionTrait.Call);
      const savedSize = mustSurvive ? problem.sizeOf(value) : 0;
      choices = choices.filter((one) => !clobbers.includes(one) && machine.registers[one].savedSize >= savedSize);
    }
    const allowsMemory = constraint === Constraint.Any || constraint === Constraint.Stack;
    return { choices, isRestricted: choices.length < all.length, allowsMemory, early, late };
  }
}

function agree(held: number, wanted: number): boolean {
  return held === NONE || wanted === NONE || held === wanted;
}

/** Those that may go to memory come last, and among equals those that need both points come first. */
function tightestFirst(first: Claim, second: Claim): number {
  const points = ({ early, late }: Claim): number => Number(early !== NONE) + Number(late !== NONE);
  return (
    Number(first.allowsMemory) - Number(second.allowsMemory) ||
    first.choices.length - second.choices.length ||
    points(second) - points(first)
  );
}

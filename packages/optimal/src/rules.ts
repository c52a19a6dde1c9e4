/**
 * Which homes are legal. These are the verifier's rules, which are wider than the admission masks and the interference
 * graph: a value may stand in the way of a fixed use, and two values that copies make equal may share a register.
 */
import { AllocationError, earlyPoint, type InstructionId, InstructionTrait, isRegister } from '@placement/contracts';
import { NONE, type Place, PlacementBuilder, Registers, type RegisterSet, REMAT, STACK } from '@placement/contracts';
import { type ValueId, ValueTrait, type WeigherInput } from '@placement/contracts';
import { verifyPlacement } from '@placement/verifier';
import { idsBetween, placeOfIdle } from './live-sets.js';
import type { Prices } from './prices.js';
import { spillableTwin } from './spillable-twin.js';

export class Rules {
  /** By value. */
  readonly homes: readonly (readonly Place[])[];
  /** By value: one of the values that a chain of affinities joins it to. Only such values can be equal. */
  private readonly families: ValueId[];
  private readonly verdicts = new Map<number, boolean>();

  constructor(
    private readonly input: WeigherInput,
    { live, affinities }: Prices,
  ) {
    const { problem } = input;
    const lost = Registers.column(problem.valueCount);
    for (let at = 0; at < problem.instructionCount; at++) {
      for (const value of live[earlyPoint(at)]) lost[value] = Registers.union(lost[value], this.destroyed(at, value));
    }
    this.families = idsBetween(0, problem.valueCount);
    this.homes = this.families.map((value) => this.homesOf(value, lost[value]));
    for (const { value, sources } of affinities) {
      const [joining, joined] = [this.families[value], this.families[sources[0]]];
      this.families = this.families.map((family) => (family === joining ? joined : family));
    }
  }

  /** Whether two values that are live at once may have one register. */
  mayShare(one: ValueId, other: ValueId): boolean {
    if (this.families[one] !== this.families[other]) return false;
    const pair = Math.min(one, other) * this.families.length + Math.max(one, other);
    const verdict = this.verdicts.get(pair) ?? this.verifierAcceptsSharing(one, other);
    this.verdicts.set(pair, verdict);
    return verdict;
  }

  /** Divides values that are live at once into parties. No two values of different parties may share a register. */
  parties(values: readonly ValueId[]): ValueId[][] {
    let parties: ValueId[][] = [];
    for (const value of values) {
      const joined = parties.filter((party) => party.some((member) => this.mayShare(member, value)));
      parties = [...parties.filter((party) => !joined.includes(party)), [...joined.flat(), value]];
    }
    return parties;
  }

  private homesOf(value: ValueId, lost: RegisterSet): Place[] {
    const { machine, problem, liveness } = this.input;
    const isIdle = problem.valueIs(value, ValueTrait.MemoryBound | ValueTrait.Pinned) || !liveness.isEverLive(value);
    if (isIdle) return [placeOfIdle(problem, value)];
    // A value that can't be spilled has the stack too, at a forbidding price, so that there is always a solution.
    const registers = machine.classes[problem.classOf(value)].order.filter((each) => !Registers.has(lost, each));
    return [...registers, STACK, ...(problem.valueIs(value, ValueTrait.Rematerialisable) ? [REMAT] : [])];
  }

  /** The registers in which a value that is live at the instruction's early point would not survive it. */
  private destroyed(at: InstructionId, value: ValueId): RegisterSet {
    const { machine, problem, liveness } = this.input;
    if (!liveness.crosses(value, at) || problem.defOf(at, value) !== NONE) return Registers.none;
    const classId = problem.classOf(value);
    const clobbers = idsBetween(0, problem.clobberCount(at)).map((index) => problem.clobberOf(at, index));
    const results = idsBetween(problem.firstOperand(at), problem.endOperand(at))
      .filter((operand) => problem.isDef(operand))
      .map((def) => problem.fixedRegisterOf(at, def));
    const written = [...clobbers, ...results].filter((id) => id !== NONE).map((id) => machine.blockedBy(id, classId));
    const isCall = problem.instructionIs(at, InstructionTrait.Call);
    const byCall = isCall ? machine.clobberedByCall(classId, problem.sizeOf(value)) : Registers.none;
    return written.reduce(Registers.union, byCall);
  }

  /** Asking the verifier makes the model admit exactly the equalities that it can prove. */
  private verifierAcceptsSharing(one: ValueId, other: ValueId): boolean {
    const { machine, problem } = this.input;
    const register = this.homes[one].find((home) => isRegister(home) && this.homes[other].includes(home));
    if (register === undefined) return false;
    const trial = new PlacementBuilder(problem);
    for (let value = 0; value < problem.valueCount; value++) {
      trial.setHome(value, value === one || value === other ? register : STACK);
      trial.setSlot(value, value);
    }
    try {
      verifyPlacement(spillableTwin(machine), problem, trial.build());
      return true;
    } catch (error) {
      if (error instanceof AllocationError) return false;
      throw error;
    }
  }
}

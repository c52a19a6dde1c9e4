import {
  Constraint,
  type InstructionId,
  InstructionTrait,
  isRegister,
  isSlot,
  NONE,
  NOWHERE,
} from '@placement/contracts';
import { type OperandId, Registers, Role, STACK, type ValueId, ValueTrait } from '@placement/contracts';
import { unclobbered } from './blocking.js';
import { withGroups } from './group-needs.js';
import type { RewriteInput } from './input.js';
import { EMPTY, markOfDef, Need } from './need.js';
import type { Whereabouts } from './whereabouts.js';

/** The needs of one instruction. The objects are reused from one instruction to the next. */
export class Needs {
  /** Those of the operands. A pinned value has none. */
  readonly list: Need[] = [];
  count = 0;
  /** What the search decides: the same, but with each group in place of its members. */
  choices = this.list;
  choiceCount = 0;
  private instruction: InstructionId = 0;
  /** By operand position: the def that is tied to it. */
  private readonly tiedDef: OperandId[] = [];

  constructor(
    private readonly input: RewriteInput,
    private readonly whereabouts: Whereabouts,
  ) {}

  /** Lists them with the tightest first, so that a loose need doesn't take a register that a tight one must have. */
  gather(instruction: InstructionId, swapped: boolean): void {
    const { problem } = this.input;
    const first = problem.firstOperand(instruction);
    const end = problem.endOperand(instruction);
    const left = swapped ? problem.commutingOperand(instruction, 0) : NONE;
    const right = swapped ? problem.commutingOperand(instruction, 1) : NONE;
    this.instruction = instruction;
    this.count = 0;
    this.findTies(first, end);
    for (let operand = first; operand < end; operand++) {
      const constraint = problem.constraintOf(operand);
      if (constraint === Constraint.Tied) continue;
      if (constraint === Constraint.Fixed && problem.valueIs(problem.valueOf(operand), ValueTrait.Pinned)) continue;
      const reads = operand === left ? right : operand === right ? left : operand;
      if (problem.isDef(operand)) this.add(operand, NONE, NONE, operand);
      else this.add(operand, operand, problem.valueOf(reads), this.tiedDef[operand - first]);
    }
    this.choices = problem.groupCount === 0 ? this.list : withGroups(this.input, instruction, this.list, this.count);
    this.choiceCount = problem.groupCount === 0 ? this.count : this.choices.length;
    sortBySlack(this.choices, this.choiceCount);
  }

  /** Whether exchanging the inputs that commute saves edits. */
  gainsBySwapping(instruction: InstructionId): boolean {
    const { problem } = this.input;
    if (!problem.instructionIs(instruction, InstructionTrait.Commutes)) return false;
    this.instruction = instruction;
    this.findTies(problem.firstOperand(instruction), problem.endOperand(instruction));
    const left = problem.commutingOperand(instruction, 0);
    const right = problem.commutingOperand(instruction, 1);
    const a = problem.valueOf(left);
    const b = problem.valueOf(right);
    return (
      this.editsFor(left, b, a) + this.editsFor(right, a, b) < this.editsFor(left, a, b) + this.editsFor(right, b, a)
    );
  }

  /** An estimate, in which an edit counts 2 and a memory operand 1. */
  private editsFor(position: OperandId, value: ValueId, other: ValueId): number {
    const { machine, problem, placement, liveness } = this.input;
    const source = this.whereabouts.sourceOf(value, placement.placeAt(value, this.instruction));
    const def = this.tiedDef[position - problem.firstOperand(this.instruction)];
    const fits = isRegister(source)
      ? Registers.has(problem.registersFor(machine, position), source)
      : isSlot(source) && problem.constraintOf(position) === Constraint.Any;
    if (def === NONE) return fits ? Number(isSlot(source)) : 2;
    const home = this.whereabouts.homeAt(problem.valueOf(def), this.instruction);
    if (fits && source === home) return 0;
    const isSpent = fits && isRegister(source) && !liveness.crosses(value, this.instruction);
    // While the other input is in the result's home, the result must be made elsewhere.
    const isHomeFree = isRegister(home) && home !== placement.placeAt(other, this.instruction);
    return isHomeFree || isSpent ? 2 : 4;
  }

  private findTies(first: OperandId, end: OperandId): void {
    const { problem } = this.input;
    for (let operand = first; operand < end; operand++) this.tiedDef[operand - first] = NONE;
    for (let operand = first; operand < end; operand++) {
      if (problem.constraintOf(operand) === Constraint.Tied) this.tiedDef[problem.detailOf(operand)] = operand;
    }
  }

  private add(governor: OperandId, use: OperandId, used: ValueId, def: OperandId): void {
    const { machine, problem, placement } = this.input;
    const { instruction, whereabouts } = this;
    const need = (this.list[this.count++] ??= new Need());
    const role = problem.roleOf(governor);
    const constraint = problem.constraintOf(governor);
    const place = use === NONE ? STACK : placement.placeAt(used, instruction);
    need.use = use;
    need.def = def;
    need.classId = problem.classOf(problem.valueOf(governor));
    need.used = used;
    need.source = use === NONE ? NOWHERE : whereabouts.sourceOf(used, place);
    need.defined = def === NONE ? NONE : problem.valueOf(def);
    need.home = def === NONE ? NOWHERE : whereabouts.homeAt(need.defined, instruction);
    need.early = role === Role.EarlyDef ? markOfDef(def) : used;
    need.late = def !== NONE ? markOfDef(def) : role === Role.LateUse ? used : EMPTY;
    need.fixed = constraint === Constraint.Fixed ? problem.detailOf(governor) : NONE;
    need.isState = constraint === Constraint.State;
    need.allowsMemory = need.isState || constraint === Constraint.Any || constraint === Constraint.Stack;
    if (machine.hasUnspillable && need.allowsMemory && !machine.classes[need.classId].spillable) {
      need.allowsMemory = need.isState && problem.valueIs(used, ValueTrait.Rematerialisable);
    }
    need.edge = problem.hasRareColumns && def !== NONE ? problem.edgeOf(def) : NONE;
    need.registers = need.isState && !isRegister(place) ? Registers.none : problem.registersFor(machine, governor);
    if (need.late !== EMPTY) this.avoidClobbers(need, constraint);
    if (def === NONE) need.prefersMemory = isSlot(need.source);
    else need.prefersMemory = isSlot(need.home) && (use === NONE || need.home === need.source);
    if (problem.groupOf(governor) !== NONE) return;
    // Those that may go to memory come last, and a tied need before the other uses, whose sources it may want.
    need.slack = need.registerCount(machine) * 4 + (def === NONE ? 1 : 0);
    if (need.allowsMemory && !Registers.isEmpty(need.registers)) need.slack += 2;
  }

  private avoidClobbers(need: Need, constraint: Constraint): void {
    const { machine, problem, given = problem } = this.input;
    const { instruction } = this;
    if (need.def !== NONE && constraint === Constraint.Fixed) return;
    if (problem.clobberCount(instruction) > 0 && (need.def === NONE || !given.isTemporary(need.def))) {
      need.registers = unclobbered(this.input, need.registers, need.classId, instruction);
    }
    if (need.def !== NONE || !problem.instructionIs(instruction, InstructionTrait.Call)) return;
    need.registers = Registers.subtract(
      need.registers,
      machine.clobberedByCall(need.classId, problem.sizeOf(need.used)),
    );
  }
}

/** Up to this length, an insertion sort is the quicker. */
const SHORT_LIST = 16;

function sortBySlack(list: Need[], count: number): void {
  if (count > SHORT_LIST) {
    const sorted = list.slice(0, count).sort((a, b) => a.slack - b.slack);
    sorted.forEach((need, index) => (list[index] = need));
    return;
  }
  for (let next = 1; next < count; next++) {
    const need = list[next];
    let index = next;
    for (; index > 0 && list[index - 1].slack > need.slack; index--) list[index] = list[index - 1];
    list[index] = need;
  }
}

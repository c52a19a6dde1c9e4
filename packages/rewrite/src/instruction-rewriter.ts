import { Constraint, type InstructionId, InstructionTrait, isRegister, type OperandId } from '@placement/contracts';
import { type RegisterId, Registers, REMAT, Role, STACK, ValueTrait } from '@placement/contracts';
import { CODELESS } from '@placement/contracts/internal';
import type { EditList } from './edit-list.js';
import { Keep } from './parallel-move.js';
import { meetsRarities } from './rarities.js';
import type { Rewriting } from './rewriting.js';
import type { Departure } from './sealed/landing.js';
import type { StackMaps } from './stack-maps.js';
import type { Stager } from './stager.js';
import type { Transition } from './transitions.js';

/** Gives one instruction's operands their locations, with the edits that this takes. */
export class InstructionRewriter {
  constructor(
    private readonly rewriting: Rewriting,
    private readonly stager: Stager,
    private readonly maps: StackMaps | undefined,
  ) {}

  /** Adds the edits that go before the instruction. Gives true if it is staged: then the stager has more to do. */
  prepare(instruction: InstructionId, departure: Departure | undefined, edits: EditList): boolean {
    const { problem } = this.rewriting.input;
    const transitions = this.rewriting.transitions.before(instruction);
    if (transitions !== undefined) this.changeSegments(instruction, transitions, edits);
    const traits = problem.columns.instructionTraits[instruction];
    if ((traits & CODELESS) !== 0) {
      this.rewriteCodeless(instruction, edits);
      return false;
    }
    const hasClobbers = problem.clobberCount(instruction) > 0;
    const isStaged =
      hasClobbers || departure !== undefined || !(this.tryInPlace(instruction) || this.isDroppedDef(instruction));
    if (isStaged) this.stager.stageInputs(instruction, departure, edits);
    if ((traits & InstructionTrait.Safepoint) !== 0) this.maps?.record(instruction, this.stager, departure);
    if ((traits & (InstructionTrait.Call | InstructionTrait.Safepoint)) !== 0)
      this.rewriting.whereabouts.forgetStaged();
    if (hasClobbers) this.noteClobbers(instruction);
    return isStaged;
  }

  private rewriteCodeless(instruction: InstructionId, edits: EditList): void {
    if (this.rewriting.input.problem.instructionIs(instruction, InstructionTrait.Copy))
      this.rewriteCopy(instruction, edits);
    else this.rewriteUndefined(instruction);
  }

  private changeSegments(instruction: InstructionId, transitions: readonly Transition[], edits: EditList): void {
    const { moves, whereabouts } = this.rewriting;
    for (let index = 0; index < transitions.length; index++) {
      const { value, from, to, stores } = transitions[index];
      this.rewriting.pass(transitions[index]);
      if (stores || from === STACK || to === STACK) whereabouts.noteSlotCurrent(value);
      if (isRegister(from) && !isRegister(to)) whereabouts.noteStaged(value, from);
    }
    moves.emit(edits, Keep.LiveBefore, instruction);
  }

  private rewriteCopy(copy: InstructionId, edits: EditList): void {
    const { input, moves, whereabouts, operandLocation } = this.rewriting;
    const { problem, placement } = input;
    for (let def = problem.firstOperand(copy); def < problem.endOperand(copy); def += 2) {
      const to = problem.valueOf(def);
      const from = problem.valueOf(def + 1);
      operandLocation[def] = operandLocation[def + 1] = whereabouts.homeAt(to, copy);
      this.rewriting.copy(to, placement.placeAt(to, copy), from, placement.placeAt(from, copy));
    }
    moves.emit(edits, Keep.LiveAcross, copy);
    for (let def = problem.firstOperand(copy); def < problem.endOperand(copy); def += 2) {
      whereabouts.noteDef(problem.valueOf(def));
    }
  }

  private rewriteUndefined(instruction: InstructionId): void {
    const { input, whereabouts, operandLocation } = this.rewriting;
    const { problem } = input;
    for (let def = problem.firstOperand(instruction); def < problem.endOperand(instruction); def++) {
      operandLocation[def] = whereabouts.homeAt(problem.valueOf(def), instruction);
      whereabouts.noteDef(problem.valueOf(def));
      if (isRegister(operandLocation[def])) whereabouts.noteOverwritten(operandLocation[def]);
    }
  }

  private isDroppedDef(instruction: InstructionId): boolean {
    const { problem, placement } = this.rewriting.input;
    const operand = problem.firstOperand(instruction);
    if (problem.endOperand(instruction) !== operand + 1 || !problem.isDef(operand)) return false;
    return placement.placeAt(problem.valueOf(operand), instruction) === REMAT;
  }

  /** The common case: each operand is in a register that will do. */
  private tryInPlace(instruction: InstructionId): boolean {
    const { input, whereabouts, spares, operandLocation } = this.rewriting;
    const { instructionOperandStart, operandValue, operandRole, operandConstraint } = input.problem.columns;
    const first = instructionOperandStart[instruction];
    const end = instructionOperandStart[instruction + 1];
    for (let operand = first; operand < end; operand++) {
      const value = operandValue[operand];
      const place = input.placement.placeAt(value, instruction);
      if (place === REMAT && input.problem.valueIs(value, ValueTrait.Pinned)) continue;
      if (!isRegister(place) || (operandRole[operand] >= Role.Def && whereabouts.isStoredAtDefs(value))) return false;
      const constraint: Constraint = operandConstraint[operand];
      const takesAny = constraint === Constraint.Register || constraint === Constraint.Any;
      if (!takesAny && !this.meetsConstraint(instruction, operand, place)) return false;
      operandLocation[operand] = place;
    }
    if (input.problem.hasRareColumns && !meetsRarities(input, instruction, operandLocation)) return false;
    for (let operand = first; operand < end; operand++) {
      if (operandRole[operand] < Role.Def) continue;
      whereabouts.noteDef(operandValue[operand]);
      spares.noteWritten(operandLocation[operand]);
    }
    return true;
  }

  private meetsConstraint(instruction: InstructionId, operand: OperandId, register: RegisterId): boolean {
    const { machine, problem, placement } = this.rewriting.input;
    const governor = problem.governorOf(instruction, operand);
    if (governor !== operand) return placement.placeAt(problem.valueOf(governor), instruction) === register;
    return Registers.has(problem.registersFor(machine, operand), register);
  }

  private noteClobbers(instruction: InstructionId): void {
    const { input, spares } = this.rewriting;
    const { problem } = input;
    const isCall = problem.instructionIs(instruction, InstructionTrait.Call);
    for (let index = 0; index < problem.clobberCount(instruction); index++) {
      const register = problem.clobberOf(instruction, index);
      if (isCall) spares.noteClobberedByCall(register);
      else spares.noteWritten(register);
    }
  }
}

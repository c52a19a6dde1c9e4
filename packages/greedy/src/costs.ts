import { type AllocatorInput, Constraint, EdgeSite, type InstructionId } from '@placement/contracts';
import { InstructionTrait, newReals, NONE, type OperandId, Registers } from '@placement/contracts';
import { type RegisterSet, Role, ValueTrait } from '@placement/contracts';
import { Price } from '@placement/costs';
import { Emphasis } from './emphasis.js';
import type { Settings } from './options.js';
import { type Affinity, type Bundle, type Piece, Stage } from './piece.js';

const SEALED_FACTOR = Price.storeAndReload / Price.transfer;

/** The prices of the cost model, as they fall on one function's places and values. */
export class Costs {
  /** What a price counts for there: the frequency, and something for the instruction's size. */
  readonly blockRate: Float64Array;
  readonly edgeRate: Float64Array;
  readonly emphasis: Emphasis;
  /** By value: the sum of its operands' gains. */
  private readonly valueGain: Float64Array;
  /** By value: the sum of the rates at its defs. An edge that passes it as a parameter defines it too. */
  private readonly defRate: Float64Array;

  constructor(
    private readonly input: AllocatorInput,
    private readonly settings: Settings,
  ) {
    const { problem, weights } = input;
    const sizeRate = settings.sizeCost * weights.frequencyOf(0);
    this.blockRate = newReals(problem.blockCount);
    this.edgeRate = newReals(problem.edgeCount);
    this.emphasis = new Emphasis(input);
    this.valueGain = newReals(problem.valueCount);
    this.defRate = newReals(problem.valueCount);
    const blocks = problem.flow.reversePostorder;
    for (let rank = 0; rank < blocks.length; rank++) {
      this.blockRate[blocks[rank]] = weights.frequencyOf(blocks[rank]) + sizeRate;
    }
    this.rateEdges(sizeRate);
    this.addDefsOfParameters();
    this.addOperands();
  }

  /** What the operand saves each time that it runs, if its value is in a register. Below 0 where that costs more. */
  gainOf(instruction: InstructionId, operand: OperandId, isRemat: boolean): number {
    const { problem } = this.input;
    // Outside the registers, the def would be dropped.
    if (isRemat && problem.isDef(operand)) return -Price.remat;
    if (problem.instructionIs(instruction, InstructionTrait.Undefined)) return 0;
    const fetch = isRemat ? Price.remat : Price.transfer;
    switch (problem.constraintOf(problem.governorOf(instruction, operand))) {
      case Constraint.State:
        return 0;
      case Constraint.Stack:
        return -Price.transfer;
      case Constraint.Fixed:
        return fetch - Price.move;
      case Constraint.Any:
        if (isRemat) return problem.instructionIs(instruction, InstructionTrait.Copy) ? fetch - Price.move : fetch;
        return problem.memoryLimitOf(instruction) > 0 ? Price.stackAccess : fetch;
      default:
        return fetch;
    }
  }

  /** What it is taken to cost if an operand with a `Beside` hint is in a register that doesn't suit it. */
  lineupStakeOf(operand: OperandId): number {
    const { problem } = this.input;
    const moves = problem.groupOf(operand) === NONE ? 1 : this.settings.groupStake;
    return this.blockRate[problem.flow.blockOf(problem.flow.instructionOf(operand))] * Price.move * moves;
  }

  /** What all of the bundle's operands save. */
  gainOfWhole({ values }: Bundle): number {
    let gain = 0;
    for (let member = 0; member < values.length; member++) gain += this.valueGain[values[member]];
    return gain;
  }

  /** Storing after each def keeps the bundle's slot current, so no single store costs more. */
  storeCeilingOf({ values }: Bundle): number {
    let rate = 0;
    for (let member = 0; member < values.length; member++) rate += this.defRate[values[member]];
    return rate * Price.transfer;
  }

  /** What the affinities are likely to save a piece that may take these registers. */
  likelySaving(affinities: Affinity | undefined, allowed: RegisterSet): number {
    let saving = 0;
    for (let affinity = affinities; affinity !== undefined; affinity = affinity.next) {
      if (affinity.border !== NONE) continue;
      if (affinity.twin !== undefined || affinity.operand !== NONE)
        saving += affinity.weight * this.settings.partnerOdds;
      else if (Registers.has(allowed, affinity.wanted)) saving += affinity.weight;
    }
    return saving;
  }

  /** Its benefit for each point. */
  densityOf({ benefit, length }: Piece): number {
    return benefit / (length + this.settings.lengthBias);
  }

  /** A piece evicts only lighter ones. */
  weightOf(piece: Piece): number {
    return piece.stage === Stage.Staging ? Number.MAX_VALUE : this.densityOf(piece) * this.emphasis.of(piece.bundle);
  }

  private addDefsOfParameters(): void {
    const { blockParameterStart, parameterValue } = this.input.problem.columns;
    for (let parameter = 0, block = 0; parameter < parameterValue.length; parameter++) {
      while (blockParameterStart[block + 1] <= parameter) block++;
      this.defRate[parameterValue[parameter]] += this.blockRate[block];
    }
  }

  private addOperands(): void {
    const { columns, flow } = this.input.problem;
    const { operandValue, operandRole, operandConstraint, valueTraits, instructionTraits } = columns;
    const { operandInstruction, instructionBlock } = flow;
    const { valueGain, defRate, blockRate } = this;
    for (let operand = 0; operand < operandValue.length; operand++) {
      const at = operandInstruction[operand];
      const rate = blockRate[instructionBlock[at]];
      const value = operandValue[operand];
      const constraint = operandConstraint[operand];
      const isRemat = (valueTraits[value] & ValueTrait.Rematerialisable) !== 0;
      const isPlain = constraint === Constraint.Register && !isRemat && instructionTraits[at] === 0;
      valueGain[value] += rate * (isPlain ? Price.transfer : this.gainOf(at, operand, isRemat));
      if (operandRole[operand] >= Role.Def && !isRemat && constraint !== Constraint.Stack) defRate[value] += rate;
    }
  }

  /** What flows to the successors that have no other way in can't also flow along the other edges. */
  private rateEdges(sizeRate: number): void {
    const { problem, weights } = this.input;
    const { blockEdgeStart, edgeTarget } = problem.columns;
    const { blockFrequency } = weights.columns;
    const { flow } = problem;
    const start = flow.incomingStart;
    const { edgeRate } = this;
    for (let block = 0, first = 0; block < problem.blockCount; first = blockEdgeStart[++block]) {
      const end = blockEdgeStart[block + 1];
      const frequency = blockFrequency[block];
      let unexplained = frequency;
      for (let edge = first; edge < end; edge++) {
        const target = edgeTarget[edge];
        const most = Math.min(frequency, blockFrequency[target]);
        edgeRate[edge] = most + sizeRate;
        if (start[target + 1] - start[target] === 1) unexplained -= most;
      }
      for (let edge = first; edge < end; edge++) {
        const target = edgeTarget[edge];
        const isOnlyWayIn = target !== 0 && start[target + 1] - start[target] === 1;
        if (isOnlyWayIn || flow.siteOf(edge) !== EdgeSite.OwnBlock) continue;
        const rate = unexplained > 0 ? Math.min(edgeRate[edge], unexplained + sizeRate) : edgeRate[edge];
        // What changes its place on a sealed edge goes through the stack, whichever edge is taken.
        edgeRate[edge] = flow.isSealed(edge)
          ? this.blockRate[block] * SEALED_FACTOR
          : rate * this.settings.ownBlockFactor;
      }
    }
  }
}

/** Of bringing the bundle into a register from outside them. */
export function reloadPriceOf({ isRematerialisable }: Bundle): number {
  return isRematerialisable ? Price.remat : Price.transfer;
}

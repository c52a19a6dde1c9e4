import {
  type AllocatorInput,
  type BlockId,
  Constraint,
  EdgeSite,
  type InstructionId,
  InstructionTrait,
} from '@placement/contracts';
import { NONE, type OperandId, Registers, type RegisterSet, ValueTrait, newReals } from '@placement/contracts';
import type { Affinity, Bundle } from './piece.js';

// All costs are in executed instructions.

/** A memory operand, or a load in place of a move, adds no instruction, but is still slower than a register. */
const MEMORY_PENALTY = 0.25;
/** An edit on an edge that needs a block of its own brings a share of a jump. */
const OWN_BLOCK_FACTOR = 1.5;
/** A partner's register is not known yet, and may not be free. */
const PARTNER_ODDS = 0.5;
/** The prologue's store and the epilogue's load, shared with the pieces that will use the register later. */
const SAVE_COST = 1;
/** What an instruction costs by its bytes alone, beside the entry's frequency. Without it, cold code fills with edits. */
const SIZE_COST = 0.1;

export class Costs {
  /** For each operand, what it saves if its value is in a register. Less than 0 where that costs an instruction. */
  readonly operandGain: Float64Array;
  /** For each value, the sum of its operands' gains. */
  readonly valueGain: Float64Array;
  /** Of one more instruction there. */
  readonly blockCost: Float64Array;
  readonly edgeCost: Float64Array;
  readonly saveCost: number;
  /** For each value, what a store after each def would cost. An edge that passes it as a parameter defines it too. */
  private readonly storeCost: Float64Array;
  private readonly sizeCost: number;

  constructor(private readonly input: AllocatorInput) {
    const { problem, weights } = input;
    this.sizeCost = SIZE_COST * weights.frequencyOf(0);
    this.operandGain = newReals(problem.operandCount);
    this.valueGain = newReals(problem.valueCount);
    this.storeCost = newReals(problem.valueCount);
    this.blockCost = newReals(problem.blockCount);
    this.edgeCost = newReals(problem.edgeCount);
    const blocks = problem.flow.reversePostorder;
    for (let rank = 0; rank < blocks.length; rank++) {
      this.costBlock(blocks[rank]);
      this.costEdges(blocks[rank]);
    }
    this.saveCost = SAVE_COST * this.blockCost[0];
  }

  /** Storing after each def keeps the bundle's slot current, so no single store costs more. */
  storeCeilingOf({ values }: Bundle): number {
    let ceiling = 0;
    for (let member = 0; member < values.length; member++) ceiling += this.storeCost[values[member]];
    return ceiling;
  }

  private costBlock(block: BlockId): void {
    const { problem, weights } = this.input;
    const { operandGain, valueGain, storeCost } = this;
    const cost = (this.blockCost[block] = weights.frequencyOf(block) + this.sizeCost);
    for (let index = 0; index < problem.parameterCount(block); index++)
      storeCost[problem.parameterOf(block, index)] += cost;
    for (let at = problem.firstInstruction(block), end = problem.endInstruction(block); at < end; at++) {
      for (let operand = problem.firstOperand(at), last = problem.endOperand(at); operand < last; operand++) {
        const value = problem.valueOf(operand);
        const isRemat = problem.valueIs(value, ValueTrait.Rematerialisable);
        valueGain[value] += operandGain[operand] = cost * this.gainOf(at, operand, isRemat);
        if (problem.isDef(operand) && !isRemat && problem.constraintOf(operand) !== Constraint.Stack)
          storeCost[value] += cost;
      }
    }
  }

  private gainOf(instruction: InstructionId, operand: OperandId, isRemat: boolean): number {
    const { problem } = this.input;
    // Outside the registers, the def would be dropped.
    if (isRemat && problem.isDef(operand)) return -1;
    if (problem.instructionIs(instruction, InstructionTrait.Undefined)) return 0;
    const isMoved = problem.instructionIs(instruction, InstructionTrait.Copy);
    switch (problem.constraintOf(problem.governorOf(instruction, operand))) {
      case Constraint.State:
        return 0;
      case Constraint.Stack:
        return -1;
      case Constraint.Fixed:
        return isRemat ? 0 : MEMORY_PENALTY;
      case Constraint.Any:
        if (isRemat) return isMoved ? 0 : 1;
        return problem.memoryLimitOf(instruction) > 0 ? MEMORY_PENALTY : 1;
      default:
        return 1;
    }
  }

  /** What flows to the successors that have no other way in can't also flow along the other edges. */
  private costEdges(block: BlockId): void {
    const { problem, weights } = this.input;
    let unexplained = weights.frequencyOf(block);
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
      if (problem.flow.incomingCount(problem.targetOf(edge)) === 1) unexplained -= weights.edgeFrequency(problem, edge);
    }
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
      const most = weights.edgeFrequency(problem, edge);
      const isCritical = problem.flow.siteOf(edge) === EdgeSite.OwnBlock;
      const frequency = isCritical && unexplained > 0 ? Math.min(most, unexplained) : most;
      this.edgeCost[edge] = (frequency + this.sizeCost) * (isCritical ? OWN_BLOCK_FACTOR : 1);
    }
  }
}

/** What the affinities are likely to save a piece that may take these registers. */
export function likelySaving(affinities: readonly Affinity[], allowed: RegisterSet): number {
  let saving = 0;
  for (let index = 0; index < affinities.length; index++) {
    const { twin, border, wanted, weight } = affinities[index];
    if (border !== NONE) continue;
    if (twin !== undefined) saving += weight * PARTNER_ODDS;
    else if (Registers.has(allowed, wanted)) saving += weight;
  }
  return saving;
}

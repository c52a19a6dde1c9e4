import { type AllocatorInput, Constraint, type InstructionId, type Point } from '@placement/contracts';
import { InstructionTrait, newReals, NONE, type OperandId, Registers } from '@placement/contracts';
import { type RegisterSet, Role, ValueTrait } from '@placement/contracts';
import { Price, Rates } from '@placement/costs';
import { Emphasis } from './emphasis.js';
import type { Settings } from './options.js';
import { type Affinity, type Bundle, type Piece, Stage } from './piece.js';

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
    const rates = new Rates(problem, weights, settings);
    this.blockRate = rates.blockRate;
    this.edgeRate = rates.edgeRate;
    this.emphasis = new Emphasis(input);
    this.valueGain = newReals(problem.valueCount);
    this.defRate = newReals(problem.valueCount);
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

  /**
   * What a tenant weighs against a piece that starts at the point. One within a block has had its room so far, so only the
   * rest of its length counts. Of equals, the one that ends last then gives way, as under Belady's rule.
   */
  weightFrom(tenant: Piece, point: Point): number {
    if (!tenant.isLocal || point <= tenant.start || tenant.stage === Stage.Staging) return this.weightOf(tenant);
    const rest = Math.max(tenant.length - (point - tenant.start), 1);
    return (tenant.benefit / (rest + this.settings.lengthBias)) * this.emphasis.of(tenant.bundle);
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
}

/** Of bringing the bundle into a register from outside them. */
export function reloadPriceOf({ isRematerialisable }: Bundle): number {
  return isRematerialisable ? Price.remat : Price.transfer;
}

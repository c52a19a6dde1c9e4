import { type AllocatorInput, type BlockId, Constraint, type EdgeId, EdgeSite } from '@placement/contracts';
import { type InstructionId, InstructionTrait, newReals, NONE, type OperandId } from '@placement/contracts';
import { type ValueId, ValueTrait } from '@placement/contracts';
import { Price } from '@placement/costs';
import { loopWeights } from '@placement/loop-weights';
import { alternativeTo } from './operands.js';
import type { Settings } from './options.js';

/** How an instruction gets at an input that is outside the registers. */
export enum Access {
  /** It reads it there, or not at all. */
  Nothing,
  /** It can read a slot, within its memory limit. */
  Memory,
  /** The value is fetched straight to where it would have been moved: a fixed register, or a result's. */
  Direct,
  Reload,
}

/** An edit on an edge that needs a block of its own brings a share of a jump. */
const OWN_BLOCK_FACTOR = 1.5;
/** One on a sealed edge stands before the source's terminator, and may go through the stack. */
const SEALED_FACTOR = Price.storeAndReload / Price.transfer;

/** The cost model, as it falls on one function. A *rate* is a frequency, and something for the size of the code. */
export class Prices {
  private readonly sizeRate: number;
  /** By value: the sum of the rates at its defs. */
  private readonly defRates: Float64Array;
  private readonly emphases: Float64Array | undefined;

  constructor(
    private readonly input: AllocatorInput,
    settings: Settings,
  ) {
    const { problem, weights } = input;
    this.sizeRate = settings.sizeCost * (weights.frequencyOf(0) || 1);
    this.emphases = input.usualWeights === weights ? undefined : findEmphases(input);
    const defRates = (this.defRates = newReals(problem.valueCount));
    for (const block of problem.flow.reversePostorder) {
      const rate = this.blockRate(block);
      for (let index = 0; index < problem.parameterCount(block); index++)
        defRates[problem.parameterOf(block, index)] += rate;
      const end = problem.endOperand(problem.terminatorOf(block));
      for (let operand = problem.firstOperand(problem.firstInstruction(block)); operand < end; operand++) {
        if (problem.isDef(operand) && problem.constraintOf(operand) !== Constraint.Stack)
          defRates[problem.valueOf(operand)] += rate;
      }
    }
  }

  blockRate(block: BlockId): number {
    return this.input.weights.frequencyOf(block) + this.sizeRate;
  }

  edgeRate(edge: EdgeId): number {
    const { problem, weights } = this.input;
    if (problem.flow.isSealed(edge)) return this.blockRate(problem.flow.sourceOf(edge)) * SEALED_FACTOR;
    const rate = weights.edgeFrequency(problem, edge) + this.sizeRate;
    return problem.flow.siteOf(edge) === EdgeSite.OwnBlock ? rate * OWN_BLOCK_FACTOR : rate;
  }

  /** How often the value would be stored, were that done after each def. A constant never is. */
  storeRateAtDefs(value: ValueId): number {
    return this.input.problem.valueIs(value, ValueTrait.Rematerialisable) ? 0 : this.defRates[value];
  }

  /** Bringing it into a register, once. */
  fetchOf(value: ValueId): number {
    return this.input.problem.valueIs(value, ValueTrait.Rematerialisable) ? Price.remat : Price.transfer;
  }

  /** How much more a weigher cares for the value than `loopWeights` does. */
  emphasisOf(value: ValueId): number {
    return this.emphases === undefined ? 1 : this.emphases[value];
  }

  accessOf(instruction: InstructionId, use: OperandId): Access {
    const { problem, liveness } = this.input;
    const constraint = problem.constraintOf(use);
    if (constraint === Constraint.State || constraint === Constraint.Stack) return Access.Nothing;
    if (problem.instructionIs(instruction, InstructionTrait.Copy)) return Access.Direct;
    const value = problem.valueOf(use);
    const tiedDef = problem.tiedDefOf(use);
    let position = use;
    if (tiedDef !== NONE && problem.valueOf(tiedDef) !== value) {
      // An input that lives on is better read in the place of one that it commutes with.
      position = alternativeTo(problem, instruction, use);
      if (position === NONE || !liveness.crosses(value, instruction)) return Access.Direct;
    }
    if (constraint === Constraint.Fixed) return tiedDef === NONE ? Access.Direct : Access.Reload;
    const readsSlot = problem.constraintOf(position) === Constraint.Any && problem.memoryLimitOf(instruction) > 0;
    return readsSlot && !problem.valueIs(value, ValueTrait.Rematerialisable) ? Access.Memory : Access.Reload;
  }

  /** What one use saves if its value is in a register. */
  gainOf(value: ValueId, access: Access, livesOn: boolean): number {
    if (access === Access.Memory) return Price.stackAccess;
    return access === Access.Direct && livesOn ? this.fetchOf(value) - Price.move : this.fetchOf(value);
  }
}

/** By value: its share of the given weights, over its share of the usual ones. */
function findEmphases(input: AllocatorInput): Float64Array | undefined {
  const given = input.weights.columns.valueWeight;
  const usual = (input.usualWeights ?? loopWeights(input)).columns.valueWeight;
  const [givenMean, usualMean] = [given, usual].map((all) => all.reduce((mean, one) => mean + one / all.length, 0));
  if (givenMean === 0) return undefined;
  return given.map((weight, value) => (usual[value] > 0 ? weight / givenMean / (usual[value] / usualMean) : 1));
}

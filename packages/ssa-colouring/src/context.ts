import { type AllocatorInput, Constraint, HintKind, InstructionTrait, newBytes } from '@placement/contracts';
import { type InstructionId, type RegisterSet, Registers, type ValueId, ValueTrait } from '@placement/contracts';
import { Webs } from '@placement/leave-ssa';
import type { Settings } from './options.js';
import { Prices } from './prices.js';
import { Room } from './room.js';

/** What the phases know of one function before any of them runs. */
export class Context {
  readonly prices: Prices;
  readonly room: Room;
  /** By value: one that stands for all those that would like its register and its slot, and never overlap it. */
  readonly webOf: Int32Array;
  /** The bound on each search that could be quadratic. */
  readonly mostSteps: number;
  private readonly candidates: Uint8Array;
  private readonly sites: Uint8Array;

  constructor(
    readonly input: AllocatorInput,
    readonly settings: Settings,
  ) {
    this.prices = new Prices(input, settings);
    this.candidates = findCandidates(input);
    this.sites = findSites(input);
    this.room = new Room(input, this.candidates, this.prices, settings);
    this.webOf = formWebs(input);
    this.mostSteps = settings.stepsPerInstruction * (input.problem.instructionCount + settings.spareInstructions);
  }

  /** Whether this allocator may give it a register. */
  isCandidate(value: ValueId): boolean {
    return this.candidates[value] === 1;
  }

  /** Whether the instruction keeps some registers for itself: it calls, clobbers, or has a fixed operand. */
  isSite(instruction: InstructionId): boolean {
    return this.sites[instruction] === 1;
  }

  /** The registers that a value may be in from one instruction up to another. */
  admitted(value: ValueId, from: InstructionId, to: InstructionId): RegisterSet {
    const { masks } = this.input;
    const registers = masks.over(value, from, to);
    // Only the mask of a temporary's whole life lets it take what its instruction clobbers.
    return Registers.isEmpty(registers) ? masks.of(value) : registers;
  }
}

/**
 * The values that can't be spilled have their homes already. A constant that is only ever moved somewhere gains nothing
 * from a register, since it can be made where the move would go.
 */
function findCandidates({ machine, problem }: AllocatorInput): Uint8Array {
  const candidates = newBytes(problem.valueCount);
  const mayHaveRegister = (value: ValueId): boolean =>
    !problem.valueIs(value, ValueTrait.MemoryBound | ValueTrait.Pinned) &&
    machine.classes[problem.classOf(value)].spillable;
  for (let value = 0; value < problem.valueCount; value++) {
    if (mayHaveRegister(value) && !problem.valueIs(value, ValueTrait.Rematerialisable)) candidates[value] = 1;
  }
  for (let operand = 0; operand < problem.operandCount; operand++) {
    const value = problem.valueOf(operand);
    if (candidates[value] === 1 || problem.isDef(operand) || !mayHaveRegister(value)) continue;
    const constraint = problem.constraintOf(operand);
    const isCopied = problem.instructionIs(problem.flow.instructionOf(operand), InstructionTrait.Copy);
    if (!isCopied && constraint !== Constraint.Fixed && constraint !== Constraint.State) candidates[value] = 1;
  }
  return candidates;
}

function findSites({ problem }: AllocatorInput): Uint8Array {
  const sites = newBytes(problem.instructionCount);
  for (let at = 0; at < problem.instructionCount; at++) {
    if (problem.instructionIs(at, InstructionTrait.Call) || problem.clobberCount(at) > 0) sites[at] = 1;
  }
  for (let operand = 0; operand < problem.operandCount; operand++) {
    if (problem.constraintOf(operand) === Constraint.Fixed) sites[problem.flow.instructionOf(operand)] = 1;
  }
  return sites;
}

/** Merges the ends of phi functions, copies and ties, hottest first. */
function formWebs({ problem, liveness, hints }: AllocatorInput): Int32Array {
  const webs = new Webs(problem.valueCount, liveness);
  const owners = new Map<number, ValueId>();
  for (let value = 0; value < problem.valueCount; value++) {
    for (let hint = hints.firstHint(value); hint < hints.endHint(value); hint++) {
      if (hints.kindOf(hint) === HintKind.Partner && hints.targetOf(hint) > value) owners.set(hint, value);
    }
  }
  const hottestFirst = [...owners].sort((one, other) => hints.weightOf(other[0]) - hints.weightOf(one[0]));
  for (const [hint, value] of hottestFirst) webs.mergeUnlessOverlapping(value, hints.targetOf(hint));
  return webs.roots();
}

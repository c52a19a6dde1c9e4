/** No allocator changes the path that a program takes, so the counts of one run price any Allocation of it. */
import { type Allocation, EditKind, type Gap, type InstructionId } from '@placement/contracts';
import { InstructionTrait, type Machine, Problem } from '@placement/contracts';
import { touchesSlot } from '../describe-code.js';

/** How often each part of a Problem has run. */
export interface RunCounts {
  /** By block. */
  readonly blocks: ArrayLike<number>;
  /** By edge. */
  readonly edges: ArrayLike<number>;
  /** By instruction: how often a call that is no terminator has returned, which need not be once each time. */
  readonly returns: ArrayLike<number>;
}

/** What an Allocation adds to a run. */
export interface Executed {
  /** With the operands that are written in a slot. */
  readonly spills: number;
  /** With the operands that are read in a slot. */
  readonly reloads: number;
  readonly moves: number;
  readonly remats: number;
  /** The callee-saved registers that it uses, times the calls of the function. */
  readonly saves: number;
}

/** The runs that a block gets which the training run never reached, so that its edits aren't free. */
const UNSEEN_RUNS = 0.01;

export function checkCounts(problem: Problem, { blocks, edges, returns }: RunCounts): void {
  const { blockCount, edgeCount, instructionCount, name } = problem;
  if (blocks?.length === blockCount && edges?.length === edgeCount && returns?.length === instructionCount) return;
  throw new RangeError(
    `the counts of \`${name}\` need ${blockCount} blocks, ${edgeCount} edges and ${instructionCount} returns`,
  );
}

/** The spills, reloads and moves that the Allocation would have executed in the run. */
export function countExecuted(machine: Machine, problem: Problem, allocation: Allocation, counts: RunCounts): Executed {
  checkCounts(problem, counts);
  const sums = { [EditKind.Move]: 0, [EditKind.Spill]: 0, [EditKind.Reload]: 0, [EditKind.Remat]: 0 };
  const addEdits = (gap: Gap, runs: number): void => {
    for (let edit = allocation.firstEdit(gap); edit < allocation.endEdit(gap); edit++)
      sums[allocation.kindOf(edit)] += runs;
  };
  const addOperands = (at: InstructionId, runs: number): void => {
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      if (touchesSlot(problem, allocation, at, operand))
        sums[problem.isDef(operand) ? EditKind.Spill : EditKind.Reload] += runs;
    }
  };
  for (let block = 0; block < problem.blockCount; block++) {
    let runs = counts.blocks[block];
    const last = problem.terminatorOf(block);
    for (let at = problem.firstInstruction(block); at <= last; at++) {
      addEdits(allocation.gapBefore(at), runs);
      addOperands(at, runs);
      if (at < last && problem.instructionIs(at, InstructionTrait.Call)) runs = counts.returns[at];
      addEdits(allocation.gapAfter(at), runs);
    }
  }
  for (let edge = 0; edge < problem.edgeCount; edge++) addEdits(allocation.gapOn(edge), counts.edges[edge]);
  const saved = allocation.clobbered.filter((register) => machine.registers[register].isCalleeSaved);
  return {
    spills: sums[EditKind.Spill],
    reloads: sums[EditKind.Reload],
    moves: sums[EditKind.Move],
    remats: sums[EditKind.Remat],
    saves: saved.length * callsOf(problem, counts),
  };
}

/** The Problem with each block's runs for one call as its frequency. One that never ran keeps its guesses. */
export function withMeasuredFrequencies(problem: Problem, counts: RunCounts): Problem {
  checkCounts(problem, counts);
  const calls = callsOf(problem, counts);
  if (calls === 0) return problem;
  const blockFrequency = Float64Array.from(counts.blocks, (runs) => Math.max(runs, UNSEEN_RUNS) / calls);
  return new Problem({ ...problem.columns, blockFrequency }, problem.flow);
}

function callsOf({ flow }: Problem, { blocks, edges }: RunCounts): number {
  let calls = blocks[0];
  for (let index = 0; index < flow.incomingCount(0); index++) calls -= edges[flow.incomingEdge(0, index)];
  return calls;
}

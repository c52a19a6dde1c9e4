/**
 * Colours in an order that stays within the budget, and follows a plan wherever its register is still free. Whatever
 * registers earlier values took, those that are in a value's way are all live where it starts, so one is left.
 */
import { earlyPoint, instructionAt, latePoint, type Liveness, NONE, type Problem } from '@placement/contracts';
import { type RangeId, type RegisterId, Registers, type ValueId } from '@placement/contracts';
import { type Runs, Timelines } from '@placement/interference';
import { type Colouring, pointsInOrder, type Task } from './task.js';

/** A value with thousands of partners and of pieces must not look at each for each. */
const MOST_PARTNERS = 8;

/** Whole values in dominance order. That is optimal on SSA (Hack, Grund and Goos 2006). */
export function recolourValues(task: Task, plan: Colouring): Colouring {
  const { lives } = task;
  const painter = new Painter(task, plan, lives);
  for (const value of task.order) painter.paint(value, lives.firstRange(value), lives.endRange(value), NONE);
  return painter;
}

/**
 * Block by block, where each piece is an interval. That is optimal on any input, at the price of a move on each edge
 * whose two ends disagree, as in Colombet and others' tree scan (2011).
 */
export function recolourPieces(task: Task, plan: Colouring, pieces: Liveness): Colouring {
  const { problem } = task.input;
  const positionOf = pointsInOrder(problem, problem.flow.reversePostorder);
  const sources = firstSources(problem);
  const owners = new Int32Array(pieces.rangeCount);
  for (const value of task.order) owners.fill(value, pieces.firstRange(value), pieces.endRange(value));
  const forerunners = owners.map((value, piece) => {
    const block = problem.flow.blockOf(instructionAt(pieces.from(piece)));
    const startsBlock = pieces.from(piece) === earlyPoint(problem.firstInstruction(block)) && sources[block] !== NONE;
    return startsBlock ? pieces.rangeAt(value, latePoint(problem.terminatorOf(sources[block]))) : NONE;
  });
  // What flows into a block keeps its register, so it goes before what starts there.
  const turns = Float64Array.from(
    forerunners,
    (forerunner, piece) => positionOf(pieces.from(piece)) * 2 + Number(forerunner === NONE),
  );
  const painter = new Painter(task, plan, pieces);
  for (const piece of owners.map((_, index) => index).sort((a, b) => turns[a] - turns[b])) {
    const forerunner = forerunners[piece];
    painter.paint(owners[piece], piece, piece + 1, forerunner === NONE ? NONE : painter.registers[forerunner]);
  }
  return painter;
}

/** By block: the first of its predecessors in reverse postorder. */
function firstSources(problem: Problem): Int32Array {
  const sources = new Int32Array(problem.blockCount).fill(NONE);
  for (const block of problem.flow.reversePostorder) {
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
      const target = problem.targetOf(edge);
      if (sources[target] === NONE && target !== 0) sources[target] = block;
    }
  }
  return sources;
}

class Painter implements Colouring {
  readonly registers: Int32Array;
  private readonly runs: Runs;
  private readonly timelines: Timelines;
  /** The register that each value, and each bundle, was given last. */
  private readonly ofValue: Int32Array;
  private readonly ofBundle: Int32Array;

  constructor(
    private readonly task: Task,
    private readonly plan: Colouring,
    readonly lives: Liveness,
  ) {
    const { machine, problem } = task.input;
    this.registers = new Int32Array(lives.rangeCount).fill(NONE);
    this.runs = { from: lives.columns.rangeFrom, to: lives.columns.rangeTo };
    this.timelines = new Timelines(problem, machine);
    this.ofValue = new Int32Array(problem.valueCount).fill(NONE);
    this.ofBundle = new Int32Array(problem.valueCount).fill(NONE);
  }

  /** Gives one register to the value's ranges from `first` up to `end`. */
  paint(value: ValueId, first: RangeId, end: RangeId, arriving: RegisterId): void {
    const { task, plan, runs, ofValue, ofBundle } = this;
    const classId = task.input.problem.classOf(value);
    const timeline = this.timelines.of(classId);
    const allowed = task.allowed[value];
    const wishes = [arriving, ofValue[value], ofBundle[task.bundles[value]]];
    wishes.push(plan.registers[plan.lives.firstRange(value)], task.fixed[value][0] ?? NONE);
    for (const partner of task.partners[value].slice(0, MOST_PARTNERS)) wishes.push(ofValue[partner]);
    const suits = (wish: RegisterId): boolean =>
      task.budget.covers(wish) && Registers.has(allowed, wish) && timeline.isFreeOver(wish, runs, first, end);
    const register =
      wishes.find(suits) ?? task.input.machine.firstOf(classId, timeline.freeOver(allowed, runs, first, end));
    if (register === NONE) return;
    ofValue[value] = ofBundle[task.bundles[value]] = register;
    this.registers.fill(register, first, end);
    for (let range = first; range < end; range++) timeline.take(register, runs.from[range], runs.to[range]);
  }
}

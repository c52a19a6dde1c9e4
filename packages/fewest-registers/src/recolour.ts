/** Colourings in an order that suits the budget. Each follows an earlier one, its plan, wherever that register is free. */
import { type Liveness, NONE, type RangeId, type RegisterId, Registers, type ValueId } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import { type Runs, Timelines } from '@placement/interference';
import { findWebs, type Pieces } from './pieces.js';
import type { Colouring, Task } from './task.js';

/** A value with thousands of partners and of pieces must not look at each for each. */
const MOST_PARTNERS = 8;

/**
 * Whole values in dominance order. On SSA all that is in a value's way is then live at its def, so a register is left
 * whichever the others took (Hack, Grund and Goos 2006).
 */
export function recolourValues(task: Task, plan: Colouring): Colouring {
  const { lives } = task;
  const painter = new Painter(task, lives);
  for (const value of task.order) {
    const first = lives.firstRange(value);
    const ranges = between(first, lives.endRange(value));
    painter.paint(value, ranges, [painter.latestOfBundle(value), plan.registers[first]]);
  }
  return painter;
}

/** Each web apart, which needs no move on any edge. The plan would only tie a variable's webs together again. */
export function recolourWebs(task: Task, pieces: Pieces): Colouring {
  const painter = new Painter(task, pieces.lives);
  for (const web of findWebs(pieces)) painter.paint(pieces.owners[web[0]], web, []);
  return painter;
}

/**
 * Block by block, where each piece is an interval and so finds a register, as in Colombet and others' tree scan (2011).
 * A move stands on each edge whose ends disagree. The plan must be of the same pieces.
 */
export function recolourPieces(task: Task, pieces: Pieces, plan: Colouring): Colouring {
  const { lives, owners, order, sources, targets } = pieces;
  const forerunners = new Int32Array(lives.rangeCount).fill(NONE);
  for (let link = sources.length - 1; link >= 0; link--) forerunners[targets[link]] = sources[link];
  const painter = new Painter(task, lives);
  const paint = (piece: RangeId): void => {
    const arriving = forerunners[piece] === NONE ? NONE : painter.registers[forerunners[piece]];
    painter.paint(owners[piece], [piece], [plan.registers[piece], arriving]);
  };
  // Of the pieces that start together, those that the plan has no room for go last, so that they displace no other.
  let homeless: RangeId[] = [];
  order.forEach((piece, index) => {
    if (task.budget.covers(plan.registers[piece])) paint(piece);
    else homeless.push(piece);
    if (index + 1 < order.length && lives.from(order[index + 1]) === lives.from(piece)) return;
    homeless.forEach(paint);
    homeless = [];
  });
  return painter;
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
    readonly lives: Liveness,
  ) {
    const { machine, problem } = task.input;
    this.registers = new Int32Array(lives.rangeCount).fill(NONE);
    this.runs = { from: lives.columns.rangeFrom, to: lives.columns.rangeTo };
    this.timelines = new Timelines(problem, machine);
    this.ofValue = new Int32Array(problem.valueCount).fill(NONE);
    this.ofBundle = new Int32Array(problem.valueCount).fill(NONE);
  }

  latestOfBundle(value: ValueId): RegisterId {
    return this.ofBundle[this.task.bundles.rootOf(value)];
  }

  /** Gives these ranges of a value one register: the first of the wishes that will do, a partner's, or the lowest. */
  paint(value: ValueId, ranges: readonly RangeId[], wishes: RegisterId[]): void {
    const { task, runs, ofValue } = this;
    const classId = task.input.problem.classOf(value);
    const timeline = this.timelines.of(classId);
    const allowed = task.allowed[value];
    wishes.push(task.fixed[value][0] ?? NONE);
    for (const partner of task.partners[value].slice(0, MOST_PARTNERS)) wishes.push(ofValue[partner]);
    const suits = (wish: RegisterId): boolean =>
      task.budget.covers(wish) &&
      Registers.has(allowed, wish) &&
      ranges.every((range) => timeline.isFreeOver(wish, runs, range, range + 1));
    const register =
      wishes.find(suits) ??
      task.input.machine.firstOf(
        classId,
        ranges.reduce((free, range) => timeline.freeAmong(free, runs.from[range], runs.to[range]), allowed),
      );
    if (register === NONE) return;
    ofValue[value] = this.ofBundle[task.bundles.rootOf(value)] = register;
    for (const range of ranges) timeline.take((this.registers[range] = register), runs.from[range], runs.to[range]);
  }
}

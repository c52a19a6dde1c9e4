import { earlyPoint, instructionAt, latePoint, type Liveness, NONE, type RangeId } from '@placement/contracts';
import type { Problem } from '@placement/contracts';
import { cutAtBlocks } from './lives.js';
import { Partition } from './partition.js';
import { pointsInOrder, type Task } from './task.js';

/** The leaders' lives, cut at the ends of blocks. Each range of `lives` is a piece. */
export interface Pieces {
  readonly lives: Liveness;
  /** By piece: its leader. */
  readonly owners: Int32Array;
  /** The pieces as they start, with the blocks in reverse postorder. */
  readonly order: Int32Array;
  /** An edge takes a value from each of `sources` to the same entry of `targets`, which rise. */
  readonly sources: readonly RangeId[];
  readonly targets: readonly RangeId[];
}

/** Gives nothing if there would be more than `most` pieces, or links between them. */
export function findPieces(
  { input: { problem }, lives: whole, order: leaders }: Task,
  most: number,
): Pieces | undefined {
  const lives = cutAtBlocks(problem, whole, most);
  if (lives === undefined) return undefined;
  const owners = new Int32Array(lives.rangeCount);
  for (const value of leaders) owners.fill(value, lives.firstRange(value), lives.endRange(value));
  const predecessors = predecessorsOf(problem);
  const [sources, targets]: RangeId[][] = [[], []];
  for (let piece = 0; piece < lives.rangeCount; piece++) {
    const block = problem.flow.blockOf(instructionAt(lives.from(piece)));
    if (lives.from(piece) !== earlyPoint(problem.firstInstruction(block))) continue;
    for (const predecessor of predecessors[block]) {
      const source = lives.rangeAt(owners[piece], latePoint(problem.terminatorOf(predecessor)));
      if (source !== NONE) targets[sources.push(source) - 1] = piece;
    }
    if (sources.length > most) return undefined;
  }
  const positionOf = pointsInOrder(problem, problem.flow.reversePostorder);
  const starts = lives.columns.rangeFrom.map(positionOf);
  const order = owners.map((_, piece) => piece).sort((a, b) => starts[a] - starts[b]);
  return { lives, owners, order, sources, targets };
}

function predecessorsOf(problem: Problem): number[][] {
  const predecessors = Array.from({ length: problem.blockCount }, (): number[] => []);
  for (const block of problem.flow.reversePostorder) {
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
      predecessors[problem.targetOf(edge)].push(block);
    }
  }
  return predecessors;
}

/** The sets of pieces that edges connect, in the order of their first. A variable that is used afresh has several. */
export function findWebs({ lives, order, sources, targets }: Pieces): RangeId[][] {
  const partition = new Partition(lives.rangeCount);
  sources.forEach((source, link) => partition.join(targets[link], source));
  return partition.setsOf(order);
}

/** The moves that stand on edges if the pieces have these registers. */
export function countMoves({ sources, targets }: Pieces, registers: Int32Array): number {
  return sources.reduce((count, source, link) => count + Number(registers[source] !== registers[targets[link]]), 0);
}

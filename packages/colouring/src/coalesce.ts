import { type AllocatorInput, HintKind, Registers, type ValueId, newIntegers } from '@placement/contracts';
import { createHinter } from '@placement/hints';
import type { CoalescedGraph, Node } from './coalesced-graph.js';

/** The tests may read this many edges for each instruction. The lightest moves of a huge function go untested. */
const EDGE_READS_AN_INSTRUCTION = 400;

interface Move {
  readonly first: ValueId;
  readonly second: ValueId;
  readonly weight: number;
}

/** Merges the ends of copies, ties and edge copies, heaviest first, where the graph stays as easy to colour. */
export function coalesce(input: AllocatorInput, graph: CoalescedGraph): void {
  const merger = new ConservativeMerger(graph);
  let budget = EDGE_READS_AN_INSTRUCTION * input.problem.instructionCount;
  for (const move of movesByWeight(input)) {
    const first = graph.nodeOf(move.first);
    const second = graph.nodeOf(move.second);
    const work = graph.edgeCounts[first] + graph.edgeCounts[second];
    if (first === second || work > budget) continue;
    budget -= work;
    if (graph.edgeCounts[first] >= graph.edgeCounts[second]) merger.tryMerge(first, second);
    else merger.tryMerge(second, first);
  }
}

/** From the Problem, not from the caller's Hints: coalescing is part of the algorithm, and works with hints off. */
function movesByWeight(input: AllocatorInput): Move[] {
  const pairs = createHinter({
    without: [HintKind.Register, HintKind.Subset, HintKind.CalleeSaved, HintKind.Rival, HintKind.Beside],
  })(input);
  const moves: Move[] = [];
  for (let first = 0; first < input.problem.valueCount; first++) {
    for (let hint = pairs.firstHint(first); hint < pairs.endHint(first); hint++) {
      const second = pairs.targetOf(hint);
      if (first < second) moves.push({ first, second, weight: pairs.weightOf(hint) });
    }
  }
  return moves.sort((one, other) => other.weight - one.weight);
}

/**
 * A neighbour is significant if it is not trivially colourable, and counts for the colours that it can block. Both tests
 * count the colours that the masks leave.
 */
class ConservativeMerger {
  private readonly ofSmall: Int32Array;

  constructor(private readonly graph: CoalescedGraph) {
    this.ofSmall = newIntegers(graph.listed.length);
  }

  tryMerge(large: Node, small: Node): void {
    const { graph, ofSmall } = this;
    const { squeeze, colourCounts } = graph;
    const mask = Registers.intersect(graph.masks[large], graph.masks[small]);
    if (Registers.isEmpty(mask)) return;
    const smallCount = graph.listNeighbours(small);
    if (graph.isListed(large)) return;
    for (let index = 0; index < smallCount; index++) ofSmall[index] = graph.listed[index];
    const largeCount = graph.listNeighbours(large);

    let gained = 0;
    let relieved = 0;
    for (let index = 0; index < smallCount; index++) {
      const neighbour = ofSmall[index];
      if (graph.isTriviallyColourable(neighbour)) continue;
      if (!graph.isListed(neighbour)) gained += squeeze.blockedBy(large, neighbour);
      else if (squeeze.totals[neighbour] - squeeze.blockedBy(neighbour, small) < colourCounts[neighbour]) {
        relieved += squeeze.blockedBy(large, neighbour);
      }
    }

    // George: the large node gains no significant neighbour, and loses no colour.
    let isSafe = gained === 0 && mask === graph.masks[large];
    // Briggs: the merged node's significant neighbours can't block all its colours.
    isSafe ||= this.significantListed(large, largeCount) + gained - relieved < Registers.count(mask);
    if (isSafe) graph.merge(large, small, ofSmall, smallCount);
  }

  private significantListed(node: Node, count: number): number {
    const { graph } = this;
    let significant = 0;
    for (let index = 0; index < count; index++) {
      if (!graph.isTriviallyColourable(graph.listed[index]))
        significant += graph.squeeze.blockedBy(node, graph.listed[index]);
    }
    return significant;
  }
}

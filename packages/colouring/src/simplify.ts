import { newBytes, type WeigherInput } from '@placement/contracts';
import FlatQueue from 'flatqueue';
import type { CoalescedGraph, Node } from './coalesced-graph.js';
import { countWholes } from './groups.js';

/** A queued price is renewed only once it has risen by this factor, so renewals are logarithmically few. */
const STALE = 1.1;

/**
 * Takes the graph apart, and returns its nodes in the order in which to colour them: the last removed first.
 *
 * A trivially colourable node goes whenever there is one. Otherwise the one with the least spill cost for the room that
 * it takes from its neighbours goes, optimistically: it may yet find a colour. It uses up the graph's counts.
 */
export function simplify(input: WeigherInput, graph: CoalescedGraph): Node[] {
  const { squeeze, spillCosts, colourCounts, listed } = graph;
  const { totals } = squeeze;
  if (input.problem.groupCount > 0) countWholes(input, graph);
  const widths = input.machine.hasOverlap ? widthsOf(input) : undefined;
  const removed: Node[] = [];
  const isRemoved = newBytes(totals.length);
  const candidates = new FlatQueue<Node>();
  const priceOf = (node: Node): number => spillCosts[node] / (totals[node] * (widths?.[node] ?? 1));
  const remove = (node: Node): void => {
    isRemoved[node] = 1;
    removed.push(node);
  };

  for (let node = totals.length - 1; node >= 0; node--) {
    if (!graph.isNode(node)) continue;
    if (graph.isTriviallyColourable(node)) remove(node);
    else candidates.push(node, priceOf(node));
  }

  const nodeCount = removed.length + candidates.length;

  // These get a colour in any order, so the heaviest may as well choose first.
  removed.sort((first, second) => spillCosts[first] - spillCosts[second]);

  let detached = 0;
  for (let queuedAt = candidates.peekValue(); queuedAt !== undefined; queuedAt = candidates.peekValue()) {
    // The heap keeps the nodes that have gone, so its length doesn't say whether any is left to relieve.
    for (; detached < removed.length && removed.length < nodeCount; detached++) {
      const count = graph.listNeighbours(removed[detached]);
      for (let index = 0; index < count; index++) {
        const neighbour = listed[index];
        if (isRemoved[neighbour] === 0 && squeeze.count(neighbour, removed[detached], -1) < colourCounts[neighbour])
          remove(neighbour);
      }
    }
    // Totals only fall, so a queued price is never too high, and can be corrected when it comes to the top.
    const node = candidates.pop();
    if (node === undefined || isRemoved[node] === 1) continue;
    if (priceOf(node) > queuedAt * STALE) candidates.push(node, priceOf(node));
    else remove(node);
  }
  return removed.reverse();
}

/** By value: the units in a register of its class. */
function widthsOf({ machine, problem }: WeigherInput): Int32Array {
  const widths = machine.classes.map(({ order }) => machine.registers[order[0]].units.length);
  return problem.columns.valueClass.map((classId) => widths[classId]);
}

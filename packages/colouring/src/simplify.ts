import { newBytes } from '@placement/contracts';
import FlatQueue from 'flatqueue';
import type { CoalescedGraph, Node } from './coalesced-graph.js';

/** A queued price is renewed only once it has risen by this factor, so renewals are logarithmically few. */
const STALE = 1.1;

/**
 * Takes the graph apart, and returns its nodes in the order in which to colour them: the last removed first.
 *
 * A trivially colourable node goes whenever there is one. Otherwise the one with the least spill cost for each
 * neighbour goes, optimistically: it may yet find a colour. It uses up the graph's degrees.
 */
export function simplify(graph: CoalescedGraph): Node[] {
  const { degrees, spillCosts, colourCounts, listed } = graph;
  const removed: Node[] = [];
  const isRemoved = newBytes(degrees.length);
  const candidates = new FlatQueue<Node>();
  const priceOf = (node: Node): number => spillCosts[node] / degrees[node];
  const remove = (node: Node): void => {
    isRemoved[node] = 1;
    removed.push(node);
  };

  for (let node = degrees.length - 1; node >= 0; node--) {
    if (!graph.isNode(node)) continue;
    if (graph.isTriviallyColourable(node)) remove(node);
    else candidates.push(node, priceOf(node));
  }

  // These get a colour in any order, so the heaviest may as well choose first.
  removed.sort((first, second) => spillCosts[first] - spillCosts[second]);

  let detached = 0;
  for (let queuedAt = candidates.peekValue(); queuedAt !== undefined; queuedAt = candidates.peekValue()) {
    for (; detached < removed.length; detached++) {
      const count = graph.listNeighbours(removed[detached]);
      for (let index = 0; index < count; index++) {
        const neighbour = listed[index];
        if (isRemoved[neighbour] === 0 && --degrees[neighbour] < colourCounts[neighbour]) remove(neighbour);
      }
    }
    // Degrees only fall, so a queued price is never too high, and can be corrected when it comes to the top.
    const node = candidates.pop();
    if (node === undefined || isRemoved[node] === 1) continue;
    if (priceOf(node) > queuedAt * STALE) candidates.push(node, priceOf(node));
    else remove(node);
  }
  return removed.reverse();
}

import { newIntegers, NONE } from '@placement/contracts';
import type { NodeId } from './graph.js';

/** What the search for loops reads. A `FlowGraph` has it, and so has a Problem's `flow`. */
export interface OrderedGraph {
  readonly reversePostorder: Int32Array;
  /** The node's index in `reversePostorder`, or `NONE`. */
  rankOf(node: NodeId): number;
  incomingCount(node: NodeId): number;
  incomingEdge(node: NodeId, index: number): number;
  sourceOf(incomingEdge: number): NodeId;
}

/**
 * The loops, and how they nest (Tarjan 1974). A loop is known by its header.
 *
 * A header is the target of an edge that goes back in reverse postorder. Its loop is what reaches such an edge without
 * passing a node that comes before the header, so a loop with several entries is headed by the one that the search met
 * first. Inner loops are found first and collapsed into their headers, so each edge is followed about once.
 */
export class LoopForest {
  /** Inner loops come before those around them. */
  readonly headers: NodeId[] = [];
  /** By node: how many loops it is in. */
  readonly depths: Int32Array;
  /** By node: the innermost loop that it is in, other than one that it heads itself, or `NONE`. */
  readonly enclosingHeader: Int32Array;
  private numbering: Numbering | undefined = undefined;

  constructor(graph: OrderedGraph, nodeCount: number) {
    const order = graph.reversePostorder;
    const depths = (this.depths = newIntegers(nodeCount));
    const enclosingHeader = (this.enclosingHeader = newIntegers(nodeCount));
    for (let node = 0; node < nodeCount; node++) enclosingHeader[node] = NONE;
    let collapsedInto: Int32Array | undefined;
    const pending: NodeId[] = [];
    for (let rank = order.length - 1; rank >= 0; rank--) {
      const header = order[rank];
      queuePredecessors(graph, header, rank, pending);
      if (pending.length === 0) continue;
      this.headers.push(header);
      depths[header] = 1;
      collapsedInto ??= newIntegers(nodeCount).fill(NONE);
      for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
        const member = outermost(collapsedInto, next);
        if (member === header) continue;
        enclosingHeader[member] = collapsedInto[member] = header;
        queuePredecessors(graph, member, rank, pending);
      }
    }
    for (let rank = 0; rank < order.length; rank++) {
      const node = order[rank];
      if (enclosingHeader[node] !== NONE) depths[node] += depths[enclosingHeader[node]];
    }
  }

  isHeader(node: NodeId): boolean {
    const outer = this.enclosingHeader[node];
    return this.depths[node] > (outer === NONE ? 0 : this.depths[outer]);
  }

  /** The innermost loop that the node is in, which for a header is its own, or `NONE`. */
  loopOf(node: NodeId): NodeId {
    return this.isHeader(node) ? node : this.enclosingHeader[node];
  }

  /** Whether the node is in the header's loop, at any depth. It takes constant time. */
  contains(header: NodeId, node: NodeId): boolean {
    const inner = this.loopOf(node);
    if (inner === NONE) return false;
    const { first, size } = (this.numbering ??= numberLoops(this));
    const distance = first[inner] - first[header];
    return distance >= 0 && distance < size[header];
  }
}

/** By header: the loops within its own, and that, have the `size` numbers from `first`. */
interface Numbering {
  readonly first: Int32Array;
  readonly size: Int32Array;
}

function numberLoops({ headers, enclosingHeader }: LoopForest): Numbering {
  const first = newIntegers(enclosingHeader.length);
  const size = newIntegers(enclosingHeader.length);
  let numbered = 0;
  for (const header of headers) {
    const outer = enclosingHeader[header];
    first[header] = outer === NONE ? numbered : size[outer] + 1;
    size[header]++;
    if (outer === NONE) numbered += size[header];
    else size[outer] += size[header];
  }
  for (const header of headers.toReversed()) {
    if (enclosingHeader[header] !== NONE) first[header] += first[enclosingHeader[header]];
  }
  return { first, size };
}

function queuePredecessors(graph: OrderedGraph, node: NodeId, leastRank: number, pending: NodeId[]): void {
  for (let index = 0, count = graph.incomingCount(node); index < count; index++) {
    const source = graph.sourceOf(graph.incomingEdge(node, index));
    if (graph.rankOf(source) >= leastRank) pending.push(source);
  }
}

function outermost(collapsedInto: Int32Array, node: NodeId): NodeId {
  let root = node;
  while (collapsedInto[root] !== NONE) root = collapsedInto[root];
  for (let step = node; step !== root;) {
    const next = collapsedInto[step];
    collapsedInto[step] = root;
    step = next;
  }
  return root;
}

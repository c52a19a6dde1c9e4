import { newIntegers, NONE } from '@placement/contracts';
import { type Graph, type NodeId, reversed } from './graph.js';

/** A graph, with the orders that one depth-first search from its entry gives. It follows each node's edges in turn. */
export class FlowGraph {
  readonly nodeCount: number;
  /** The reachable nodes, as the search met them. */
  readonly preorder: Int32Array;
  /** The reachable nodes, each before its successors but for back edges. */
  readonly reversePostorder: Int32Array;
  /** By node: its index in `preorder`, or `NONE`. */
  readonly entered: Int32Array;
  /** By node: its index in `reversePostorder`, or `NONE`. */
  readonly rank: Int32Array;
  /** By reachable node: the one from which the search came, or `NONE` for the entry. */
  readonly parent: Int32Array;
  private knownPredecessors: Graph | undefined = undefined;

  constructor(readonly successors: Graph) {
    const { starts, ends } = successors;
    const nodeCount = (this.nodeCount = starts.length - 1);
    const preorder = newIntegers(nodeCount);
    const order = newIntegers(nodeCount);
    const entered = (this.entered = newIntegers(nodeCount));
    const parent = (this.parent = newIntegers(nodeCount));
    // Until the search ends, the ranks' column holds each node's next edge.
    const nextEdge = (this.rank = newIntegers(nodeCount));
    for (let node = 1; node < nodeCount; node++) entered[node] = nextEdge[node] = NONE;
    parent[0] = NONE;
    let met = 1;
    let unfilled = nodeCount;
    for (let node = 0; node !== NONE;) {
      if (nextEdge[node] === starts[node + 1]) {
        order[--unfilled] = node;
        node = parent[node];
        continue;
      }
      const successor = ends[nextEdge[node]++];
      if (entered[successor] !== NONE) continue;
      preorder[met] = successor;
      entered[successor] = met++;
      nextEdge[successor] = starts[successor];
      parent[successor] = node;
      node = successor;
    }
    this.preorder = unfilled === 0 ? preorder : preorder.subarray(0, met);
    this.reversePostorder = unfilled === 0 ? order : order.subarray(unfilled);
    for (let rank = 0; rank < met; rank++) this.rank[order[unfilled + rank]] = rank;
  }

  /** Unreachable ones too. */
  get predecessors(): Graph {
    return (this.knownPredecessors ??= reversed(this.successors));
  }

  isReachable(node: NodeId): boolean {
    return this.rank[node] !== NONE;
  }

  rankOf(node: NodeId): number {
    return this.rank[node];
  }

  incomingCount(node: NodeId): number {
    const { starts } = this.predecessors;
    return starts[node + 1] - starts[node];
  }

  /** An edge of `predecessors`. */
  incomingEdge(node: NodeId, index: number): number {
    return this.predecessors.starts[node] + index;
  }

  sourceOf(incomingEdge: number): NodeId {
    return this.predecessors.ends[incomingEdge];
  }
}

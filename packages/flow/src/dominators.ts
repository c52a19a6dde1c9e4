import { newIntegers, NONE } from '@placement/contracts';
import type { FlowGraph } from './flow-graph.js';
import type { NodeId } from './graph.js';

/** The dominator tree. One node dominates another if each path from the entry to that one passes it. */
export class Dominators {
  /** By node: its immediate dominator. The entry and the unreachable nodes have `NONE`. */
  readonly parent: Int32Array;
  /** By node: how many others dominate it, if it is reachable. */
  readonly depth: Int32Array;
  /** A node's subtree is numbered from `first`, and has `size` nodes: none if it is unreachable. */
  private readonly first: Int32Array;
  private readonly size: Int32Array;

  constructor(flow: FlowGraph) {
    const { preorder, nodeCount } = flow;
    const dominator = immediateDominators(flow);
    const parent = (this.parent = newIntegers(nodeCount).fill(NONE));
    const depth = (this.depth = newIntegers(nodeCount));
    const first = (this.first = newIntegers(nodeCount));
    const size = (this.size = newIntegers(nodeCount));
    for (let index = preorder.length - 1; index > 0; index--) {
      const node = preorder[index];
      const above = (parent[node] = preorder[dominator[index]]);
      first[node] = size[above] + 1;
      size[above] += ++size[node];
    }
    size[0]++;
    for (let index = 1; index < preorder.length; index++) {
      const node = preorder[index];
      first[node] += first[parent[node]];
      depth[node] = depth[parent[node]] + 1;
    }
  }

  /** The reachable nodes, each followed at once by those that it dominates. */
  treeOrder(): Int32Array {
    const order = new Int32Array(this.size[0]);
    for (let node = 0; node < this.size.length; node++) if (this.isReachable(node)) order[this.first[node]] = node;
    return order;
  }

  isReachable(node: NodeId): boolean {
    return this.size[node] > 0;
  }

  /** In constant time. Each node dominates itself, and one that no path reaches. */
  dominates(above: NodeId, below: NodeId): boolean {
    const distance = this.first[below] - this.first[above];
    return (distance >= 0 && distance < this.size[above]) || this.size[below] === 0;
  }
}

/** Lengauer and Tarjan's simple algorithm (1979), with path compression by a loop. It knows nodes by preorder index. */
function immediateDominators({ preorder, entered, parent, predecessors }: FlowGraph): Int32Array {
  const count = preorder.length;
  const semidominator = newIntegers(count);
  const least = newIntegers(count);
  const ancestor = newIntegers(count);
  const bucket = newIntegers(count);
  const nextInBucket = newIntegers(count);
  const dominator = newIntegers(count);
  const path: number[] = [];
  for (let node = 0; node < count; node++) {
    semidominator[node] = least[node] = node;
    ancestor[node] = bucket[node] = NONE;
  }

  /** The node of least semidominator on the linked path above this one. */
  function evaluate(start: number): number {
    if (ancestor[start] === NONE) return start;
    for (let node = start; ancestor[ancestor[node]] !== NONE; node = ancestor[node]) path.push(node);
    for (let node = path.pop(); node !== undefined; node = path.pop()) {
      if (semidominator[least[ancestor[node]]] < semidominator[least[node]]) least[node] = least[ancestor[node]];
      ancestor[node] = ancestor[ancestor[node]];
    }
    return least[start];
  }

  for (let node = count - 1; node > 0; node--) {
    for (let edge = predecessors.starts[preorder[node]]; edge < predecessors.starts[preorder[node] + 1]; edge++) {
      const source = entered[predecessors.ends[edge]];
      if (source !== NONE) semidominator[node] = Math.min(semidominator[node], semidominator[evaluate(source)]);
    }
    nextInBucket[node] = bucket[semidominator[node]];
    bucket[semidominator[node]] = node;
    const above = (ancestor[node] = entered[parent[preorder[node]]]);
    for (let waiting = bucket[above]; waiting !== NONE; waiting = nextInBucket[waiting]) {
      const candidate = evaluate(waiting);
      dominator[waiting] = semidominator[candidate] < semidominator[waiting] ? candidate : above;
    }
    bucket[above] = NONE;
  }
  for (let node = 1; node < count; node++) {
    if (dominator[node] !== semidominator[node]) dominator[node] = dominator[dominator[node]];
  }
  return dominator;
}

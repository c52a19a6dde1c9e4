import { newIntegers, type Problem } from '@placement/contracts';

/** A node of a `Graph`. Ids are dense from 0, which is the entry. */
export type NodeId = number;

/**
 * A directed graph in two columns. The edges of node `n` lead to the nodes in `ends` from `starts[n]` up to `starts[n +
 * 1]`.
 */
export interface Graph {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

/** A Problem's control flow as a Graph. Its nodes are the blocks, and its edges have the Problem's ids. */
export function graphOf({ columns }: Problem): Graph {
  return { starts: columns.blockEdgeStart, ends: columns.edgeTarget };
}

/** The graph with each edge turned round. A node's edges come in rising order of where they lead. */
export function reversed({ starts, ends }: Graph): Graph {
  const nodeCount = starts.length - 1;
  const turned = { starts: newIntegers(nodeCount + 1), ends: newIntegers(ends.length) };
  for (let edge = 0; edge < ends.length; edge++) turned.starts[ends[edge]]++;
  for (let node = 1; node <= nodeCount; node++) turned.starts[node] += turned.starts[node - 1];
  for (let node = nodeCount - 1; node >= 0; node--) {
    for (let edge = starts[node]; edge < starts[node + 1]; edge++) turned.ends[--turned.starts[ends[edge]]] = node;
  }
  return turned;
}

import { NONE } from '@placement/contracts';
import fc from 'fast-check';
import { Dominators, FlowGraph, LoopForest } from './index.js';

function flowOf(successors: number[][]): FlowGraph {
  const starts = [0];
  for (const targets of successors) starts.push(starts[starts.length - 1] + targets.length);
  return new FlowGraph({ starts: Int32Array.from(starts), ends: Int32Array.from(successors.flat()) });
}

/** The nodes that paths of one edge or more lead to, by admitted nodes alone. */
function reachedFrom(successors: number[][], start: number, admits: (node: number) => boolean): Set<number> {
  const reached = new Set(successors[start].filter(admits));
  for (const node of reached) for (const next of successors[node].filter(admits)) reached.add(next);
  return reached;
}

function forRandomGraphs(check: (successors: number[][], flow: FlowGraph) => void): void {
  const graphs = fc
    .integer({ min: 1, max: 10 })
    .chain((count) => fc.array(fc.array(fc.nat(count - 1), { maxLength: 3 }), { minLength: count, maxLength: count }));
  fc.assert(
    fc.property(graphs, (successors) => check(successors, flowOf(successors))),
    { seed: 1, numRuns: 300 },
  );
}

test('the orders follow the first edge first, and leave out what the entry does not reach', () => {
  const flow = flowOf([[1, 2], [4], [4], [4], [0]]);
  expect([...flow.preorder]).toEqual([0, 1, 4, 2]);
  expect([...flow.reversePostorder]).toEqual([0, 2, 1, 4]);
  expect([...flow.rank]).toEqual([0, 2, 1, NONE, 3]);
});

test('a node dominates exactly those that the entry cannot reach without it', () => {
  forRandomGraphs((successors, flow) => {
    const dominators = new Dominators(flow);
    const nodes = [...successors.keys()];
    const expected = nodes.map((above) => {
      const reached = above === 0 ? new Set() : reachedFrom(successors, 0, (node) => node !== above).add(0);
      return nodes.map((below) => !reached.has(below));
    });
    expect(nodes.map((above) => nodes.map((below) => dominators.dominates(above, below)))).toEqual(expected);
    for (const node of flow.preorder.subarray(1)) {
      const above = [...flow.preorder].filter((other) => other !== node && expected[other][node]);
      expect([dominators.parent[node], dominators.depth[node]]).toEqual([above.at(-1), above.length]);
    }
    const order = [...dominators.treeOrder()];
    expect(order.toSorted()).toEqual([...flow.preorder].toSorted());
    order.forEach((node, index) => {
      const below = order.filter((other) => expected[node][other]);
      expect(order.slice(index, index + below.length)).toEqual(below);
    });
  });
});

test('a loop is what lies on a cycle through its header, among the nodes that come no earlier', () => {
  forRandomGraphs((successors, flow) => {
    const loops = new LoopForest(flow, flow.nodeCount);
    const nodes = [...successors.keys()];
    const expected = nodes.map((header) => {
      const admits = (node: number) => flow.isReachable(header) && flow.rankOf(node) >= flow.rankOf(header);
      const reached = reachedFrom(successors, header, admits);
      return nodes.map((node) => reached.has(node) && reachedFrom(successors, node, admits).has(header));
    });
    expect(nodes.map((header) => nodes.map((node) => loops.contains(header, node)))).toEqual(expected);
    expect([...loops.depths]).toEqual(nodes.map((node) => expected.filter((members) => members[node]).length));
  });
});

test('a nest of 50,000 loops needs no deep stack', () => {
  const count = 100_000;
  const flow = flowOf(
    Array.from({ length: count }, (_, node) => [Math.min(node + 1, count - 1), Math.min(node, count - 1 - node)]).map(
      ([next, back], node) => (node < count / 2 ? [next] : node === next ? [back] : [next, back]),
    ),
  );
  expect(new Dominators(flow).depth[count - 1]).toBe(count - 1);
  expect(new LoopForest(flow, count).depths[count / 2]).toBe(count / 2);
});

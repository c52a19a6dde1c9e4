import { type EdgeId, type Groups, newIntegers, type Problem } from '@placement/contracts';

/** For each block, what stands for each edge that can reach it. The backward walks spend most of their time here. */
export function listPredecessors({ flow, blockCount, edgeCount }: Problem, nameOf: (edge: EdgeId) => number): Groups {
  const start = newIntegers(blockCount + 1);
  const items = newIntegers(edgeCount);
  for (let block = 0, listed = 0; block < blockCount; block++) {
    for (let index = flow.incomingCount(block) - 1; index >= 0; index--) {
      items[listed++] = nameOf(flow.incomingEdge(block, index));
    }
    start[block + 1] = listed;
  }
  return { start, items };
}

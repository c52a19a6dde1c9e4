import { type AllocatorInput, type BlockId, newBytes, newIntegers, newReals, NONE } from '@placement/contracts';

/**
 * The order in which blocks are coloured (Braun, Mallon and Hack 2010): the hottest block first, after the hottest path
 * that leads to it, and so on. Each block follows its dominators, and hot code chooses before cold code does.
 */
export function orderByTraces({ problem, weights }: AllocatorInput): BlockId[] {
  const { flow } = problem;
  const traceWeights = newReals(problem.blockCount);
  const cameFrom = newIntegers(problem.blockCount).fill(NONE);
  for (const block of flow.reversePostorder) {
    let best = NONE;
    for (let index = 0; index < flow.incomingCount(block); index++) {
      const source = flow.sourceOf(flow.incomingEdge(block, index));
      if (flow.rankOf(source) >= flow.rankOf(block)) continue;
      if (best === NONE || weights.frequencyOf(source) > weights.frequencyOf(best)) best = source;
      else if (weights.frequencyOf(source) === weights.frequencyOf(best) && traceWeights[source] > traceWeights[best])
        best = source;
    }
    cameFrom[block] = best;
    traceWeights[block] = weights.frequencyOf(block) + (best === NONE ? 0 : traceWeights[best]);
  }
  const order: BlockId[] = [];
  const isOrdered = newBytes(problem.blockCount);
  const trace: BlockId[] = [];
  const hottestFirst = Array.from(flow.reversePostorder).sort(
    (one, other) => weights.frequencyOf(other) - weights.frequencyOf(one),
  );
  for (const goal of hottestFirst) {
    for (let block = goal; block !== NONE && isOrdered[block] === 0; block = cameFrom[block]) {
      isOrdered[block] = 1;
      trace.push(block);
    }
    for (let block = trace.pop(); block !== undefined; block = trace.pop()) order.push(block);
  }
  return order;
}

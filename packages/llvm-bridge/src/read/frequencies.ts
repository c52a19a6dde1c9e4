import { type BlockId, NONE, type Problem } from '@placement/contracts';
import { LoopForest } from '@placement/flow';

const MOST_TRIPS = 4096;
const LEAST_FREQUENCY = 1e-9;
const GREATEST_FREQUENCY = 1e18;
/** Each level costs a pass over the body, so a loop leaves out the blocks that are nested deeper than this within it. */
const MOST_LEVELS = 32;

/**
 * How often each block runs in one call, given each edge's probability (Wu and Larus 1994). A loop's trips follow from
 * the share of one run through its body that comes back to the header.
 */
export function blockFrequencies(problem: Problem, probabilities: readonly number[]): Float64Array {
  const { flow, blockCount } = problem;
  const loops = new LoopForest(flow, blockCount);
  const bodies = new Map(loops.headers.map((header): [number, number[]] => [header, []]));
  for (const block of flow.reversePostorder) {
    let header = loops.loopOf(block);
    for (let level = 0; header !== NONE && level < MOST_LEVELS; level++, header = loops.enclosingHeader[header]) {
      bodies.get(header)?.push(block);
    }
  }
  const targets = problem.columns.edgeTarget.map((target, edge) => doorTo(loops, flow.sourceOf(edge), target));
  const trips = new Float64Array(blockCount).fill(1);
  const frequencies = new Float64Array(blockCount);
  const runOnce = (header: number, body: Iterable<number>): number => {
    for (const block of body) frequencies[block] = block === header ? 1 : 0;
    let returning = 0;
    for (const block of body) {
      frequencies[block] = Math.min(Math.max(frequencies[block] * trips[block], LEAST_FREQUENCY), GREATEST_FREQUENCY);
      for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
        const target = targets[edge];
        const share = frequencies[block] * probabilities[edge];
        if (target === header) returning += share;
        else if (flow.rankOf(target) > flow.rankOf(block)) frequencies[target] += share;
      }
    }
    return returning;
  };
  for (const [header, body] of bodies) trips[header] = 1 / Math.max(1 - runOnce(header, body), 1 / MOST_TRIPS);
  runOnce(0, flow.reversePostorder);
  return frequencies;
}

/** An edge into the middle of a loop counts as one to its header, or its share would never go round. */
function doorTo(loops: LoopForest, source: BlockId, target: BlockId): BlockId {
  let door = target;
  let header = loops.loopOf(target);
  for (let level = 0; header !== NONE && level < MOST_LEVELS && !loops.contains(header, source); level++) {
    door = header;
    header = loops.enclosingHeader[header];
  }
  return door;
}

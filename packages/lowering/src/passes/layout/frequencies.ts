import { newReals } from '@placement/contracts';
import type { BlockId } from '@placement/ir';
import type { Draft } from '../draft.js';
import { filled, type ControlFlow } from '../flow/control-flow.js';
import { WHOLE_FUNCTION, type Loops } from '../flow/loops.js';
import { edgeProbability } from './probabilities.js';

/** Each level of nesting costs a pass over the body, so a loop with more levels than this inside it gets a guess. */
const TALLEST_MEASURED = 8;
const GUESSED_TRIPS = 16;
const MOST_TRIPS = 1024;
const LEAST_FREQUENCY = 1e-9;
const GREATEST_FREQUENCY = 1e12;

/**
 * How often each block runs in one call (Wu and Larus 1994). Inner loops first, it sends one run through the body and
 * sees how much comes back to the header, which gives the loop's trips.
 */
export function estimateFrequencies(draft: Draft, flow: ControlFlow, loops: Loops): Float64Array {
  const frequencies = newReals(draft.blocks.length);
  const trips = newReals(draft.blocks.length).fill(1);
  const bodies = measuredBodies(flow, loops);
  for (let index = 0; index < loops.headers.length; index++) {
    const header = loops.headers[index];
    const body = bodies[header];
    if (body === undefined) trips[header] = GUESSED_TRIPS;
    else trips[header] = 1 / Math.max(1 - runOnce(draft, flow, body, trips, frequencies), 1 / MOST_TRIPS);
  }
  runOnce(draft, flow, flow.order, trips, frequencies);
  return frequencies;
}

/** The body is in reverse postorder, so its header is first. Returns how much flows back there. */
function runOnce(
  { blocks }: Draft,
  { successors, rank }: ControlFlow,
  body: readonly BlockId[],
  trips: Float64Array,
  frequencies: Float64Array,
): number {
  const header = body[0];
  for (let index = 0; index < body.length; index++) frequencies[body[index]] = index === 0 ? 1 : 0;
  let returning = 0;
  for (let index = 0; index < body.length; index++) {
    const block = body[index];
    const frequency = Math.min(Math.max(frequencies[block] * trips[block], LEAST_FREQUENCY), GREATEST_FREQUENCY);
    frequencies[block] = frequency;
    const targets = successors[block];
    for (let edge = 0; edge < targets.length; edge++) {
      const share = frequency * edgeProbability(blocks[block].terminator, edge, targets.length);
      if (targets[edge] === header) returning += share;
      else if (rank[targets[edge]] > rank[block]) frequencies[targets[edge]] += share;
    }
  }
  return returning;
}

/** By header. */
function measuredBodies({ order, rank }: ControlFlow, { headers, outer, loopOf }: Loops): (BlockId[] | undefined)[] {
  const bodies = new Array<BlockId[] | undefined>(rank.length);
  if (headers.length === 0) return bodies;
  const height = filled(rank.length, 0);
  for (let index = 0; index < headers.length; index++) {
    const header = headers[index];
    height[outer[header]] = Math.max(height[outer[header]], height[header] + 1);
    if (height[header] <= TALLEST_MEASURED) bodies[header] = [];
  }
  for (let index = 0; index < order.length; index++) {
    for (let loop = loopOf[order[index]]; loop !== WHOLE_FUNCTION; loop = outer[loop]) {
      if (bodies[loop]?.push(order[index]) === undefined) break;
    }
  }
  return bodies;
}

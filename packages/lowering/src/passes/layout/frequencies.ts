import { newIntegers, newReals } from '@placement/contracts';
import type { BlockId } from '@placement/ir';
import type { ControlFlow } from '../flow/control-flow.js';
import { type Loops, WHOLE_FUNCTION } from '../flow/loops.js';
import { END, Lists } from '../lists.js';
import type { Prediction } from './probabilities.js';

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
export function estimateFrequencies(flow: ControlFlow, loops: Loops, prediction: Prediction): Float64Array {
  const frequencies = newReals(flow.blockCount);
  const trips = newReals(flow.blockCount).fill(1);
  const bodies = measuredBodies(flow, loops);
  for (let index = 0; index < loops.headers.length; index++) {
    const header = loops.headers[index];
    if (bodies.first(header) === END) trips[header] = GUESSED_TRIPS;
    else
      trips[header] = 1 / Math.max(1 - runOnce(header, bodies, flow, prediction, trips, frequencies), 1 / MOST_TRIPS);
  }
  runOnce(WHOLE_FUNCTION, bodies, flow, prediction, trips, frequencies);
  return frequencies;
}

/** Returns how much flows back to the header. */
function runOnce(
  header: BlockId,
  bodies: Lists,
  flow: ControlFlow,
  prediction: Prediction,
  trips: Float64Array,
  frequencies: Float64Array,
): number {
  const { rank } = flow;
  for (let entry = bodies.first(header); entry !== END; entry = bodies.next(entry))
    frequencies[bodies.valueAt(entry)] = 0;
  frequencies[header] = 1;
  let returning = 0;
  for (let entry = bodies.first(header); entry !== END; entry = bodies.next(entry)) {
    const block = bodies.valueAt(entry);
    const frequency = Math.min(Math.max(frequencies[block] * trips[block], LEAST_FREQUENCY), GREATEST_FREQUENCY);
    frequencies[block] = frequency;
    for (let way = 0; way < flow.successorCount(block); way++) {
      const target = flow.successor(block, way);
      const share = frequency * prediction.probabilityOf(block, way);
      if (target === header) returning += share;
      else if (rank[target] > rank[block]) frequencies[target] += share;
    }
  }
  return returning;
}

/** By header, each in reverse postorder. */
function measuredBodies({ order, blockCount }: ControlFlow, { headers, outer, loopOf }: Loops): Lists {
  const bodies = new Lists(blockCount);
  const height = newIntegers(blockCount);
  for (let index = 0; index < headers.length; index++) {
    const header = headers[index];
    height[outer[header]] = Math.max(height[outer[header]], height[header] + 1);
  }
  for (let rank = order.length - 1; rank >= 0; rank--) {
    const block = order[rank];
    bodies.add(WHOLE_FUNCTION, block);
    for (let loop = loopOf[block]; loop !== WHOLE_FUNCTION && height[loop] <= TALLEST_MEASURED; loop = outer[loop]) {
      bodies.add(loop, block);
    }
  }
  return bodies;
}

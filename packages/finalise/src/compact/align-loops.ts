import { NONE } from '@placement/contracts';
import type { Paths } from './paths.js';

/** A longer loop spans so many of the processor's fetches that one more is no matter. */
const LONGEST_LOOP = 48;
/** The padding runs each time that control falls into the loop, which must go round at least this often for that. */
const LEAST_TRIPS = 4;
/** In runs for each call. */
const LEAST_FREQUENCY = 2;

/** The first instructions of the loops that are worth aligning, in order: the short, hot, innermost ones with no call. */
export function chooseLoopTops(paths: Paths): number[] {
  const tops: number[] = [];
  let latestEnd = NONE;
  for (let index = 0; index < paths.backward.length; index++) {
    const end = paths.backward[index];
    const top = paths.targetOf(end);
    if (paths.twins[end] !== 0 || top <= latestEnd || top > end || end - top > LONGEST_LOOP) continue;
    const frequency = paths.frequencyAt(top);
    // A seldom run block may jump back to where it was left, in no loop at all.
    if (frequency < LEAST_FREQUENCY || paths.frequencyAt(end) * LEAST_TRIPS < frequency) continue;
    const entering = paths.before(top);
    if (entering !== NONE && paths.frequencyAt(entering) * LEAST_TRIPS > frequency) continue;
    tops.push(top);
    latestEnd = end;
  }
  return tops;
}

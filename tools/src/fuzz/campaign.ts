import { runInNewContext } from 'node:vm';
import { Random } from '../abi/random.js';
import type { Format } from './formats.js';
import { mutate } from './mutate.js';

export interface Fault {
  readonly seed: number;
  readonly text: string;
  readonly description: string;
}

export interface Tally {
  accepted: number;
  refused: number;
  readonly faults: Fault[];
}

export const INPUTS_FOR_A_FORMAT = 20_000;

/** Each timeout costs a thread, so a batch shares one. It is far beyond what a batch takes on a busy machine. */
const BATCH = 50;
const HANG_MILLISECONDS = 60_000;

/** Tries one damaged text for each seed. A seed always gives the same text and the same options. */
export function fuzz(format: Format, firstSeed: number, count: number, timeout = HANG_MILLISECONDS): Tally {
  const samples = format.samples();
  const tally: Tally = { accepted: 0, refused: 0, faults: [] };
  const end = firstSeed + count;
  let seed = firstSeed;
  let text = '';
  const tryBatch = (): void => {
    for (const last = Math.min(seed + BATCH, end); seed < last; seed++) {
      const random = new Random(seed);
      text = mutate(random.pick(samples), random);
      tally[format.accepts(text, random) ? 'accepted' : 'refused']++;
    }
  };
  while (seed < end) {
    try {
      // Only a script's timeout can interrupt a loop in this thread.
      runInNewContext('tryBatch()', { tryBatch }, { timeout, displayErrors: false });
    } catch (error) {
      tally.faults.push({ seed: seed++, text, description: String(Object(error).stack ?? error) });
    }
  }
  return tally;
}

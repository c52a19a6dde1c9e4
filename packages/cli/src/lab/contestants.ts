import type { Contestant } from '@placement/lab';
import type { PhaseNames } from '../build/phases.js';
import { wrongUsage } from '../failure.js';
import { loadStrategy } from '../plug-ins/load-strategy.js';

/** `compare` reads this itself, and takes it out of an entry. */
export const FREQUENCIES_SETTING = /\+frequencies=(\w*)/;

export interface Entrant extends Contestant {
  readonly names: PhaseNames;
}

export function contestantOf({ name, allocator, weights, split }: Contestant): Contestant {
  return { name, allocator, weights, split };
}

export async function loadContestants(
  entries: readonly string[],
  shared: PhaseNames,
  seed: number,
): Promise<Entrant[]> {
  const entrants: Entrant[] = [];
  for (const name of entries) entrants.push(await loadEntrant(name, shared, seed));
  return entrants;
}

export async function loadEntrant(name: string, shared: PhaseNames, seed: number): Promise<Entrant> {
  const names = namesIn(name, shared);
  return { name, names, ...(await loadStrategy(names, seed)) };
}

/** Each list is like `colouring,colouring+split=chow`. A `\,` is a comma within a name. */
export function entriesOf(lists: readonly string[]): string[] {
  const entries = lists.flatMap((list) => list.split(/(?<!\\),/)).map((entry) => entry.replaceAll('\\,', ',').trim());
  if (entries.includes('')) throw wrongUsage('--allocators has an empty name; give them as in linear-scan,greedy');
  const repeated = entries.find((entry, index) => entries.indexOf(entry) !== index);
  if (repeated !== undefined) throw wrongUsage(`--allocators names \`${repeated}\` twice`);
  return entries;
}

export function namesIn(entry: string, { weights, split }: PhaseNames): PhaseNames {
  const [allocator, ...settings] = entry.split(/\+(?=(?:weights|split)=)/);
  const own = (prefix: string) => settings.findLast((setting) => setting.startsWith(prefix))?.slice(prefix.length);
  return { allocator, weights: own('weights=') ?? weights, split: own('split=') ?? split };
}

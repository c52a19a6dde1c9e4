export const KINDS = ['instructions', 'spills', 'reloads', 'moves'] as const;
export type Kind = (typeof KINDS)[number];

/** The instructions include the other three. */
export type Tally = Record<Kind, number>;

export function emptyTally(): Tally {
  return { instructions: 0, spills: 0, reloads: 0, moves: 0 };
}

export function addTally(sum: Tally, part: Readonly<Tally>, times = 1): Tally {
  for (const kind of KINDS) sum[kind] += part[kind] * times;
  return sum;
}

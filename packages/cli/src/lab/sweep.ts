/** From `--registers` and `--sweep` to the comparisons that they ask for. */
import { wrongUsage } from '../failure.js';
import { loadStrategy, openParametersOf } from '../plug-ins/load-strategy.js';
import { readSetting, type Setting } from '../plug-ins/parameters.js';
import type { CompareRequest } from './compare-request.js';
import type { Named, Point } from './way.js';

const PHASES = ['allocator', 'weights', 'split'] as const;

export interface Sweep<Entrant> {
  /** What varies. With nothing, there is one point. */
  readonly axis?: string;
  readonly points: readonly (Point<Entrant> & { readonly at?: Setting })[];
}

/** All is loaded here, so that a wrong value is refused before a long run. */
export async function planSweep<Entrant extends Named>(
  { registers = [], sweep = [], seed }: CompareRequest,
  entrants: readonly Entrant[],
): Promise<Sweep<Entrant>> {
  if (sweep.length + (registers.length > 1 ? 1 : 0) > 1)
    throw wrongUsage(
      'a sweep varies one thing; for a second, name an allocator once for each value, as in greedy+grain=4',
    );
  if (registers.length > 1)
    return { axis: 'registers', points: registers.map((count) => ({ entrants, registers: count, at: count })) };
  if (sweep.length === 0) return { points: [{ entrants, registers: registers.at(0) }] };

  const [, axis, list] = /^(\w+)=(.*)$/s.exec(sweep[0]) ?? [];
  if (axis === undefined) throw wrongUsage('--sweep takes a parameter and its values, as in grain=2,4,8');
  const takers = await Promise.all(entrants.map((entrant) => phasesTaking(axis, entrant)));
  if (takers.flat().length === 0)
    throw wrongUsage(`none of the allocators has a parameter \`${axis}\` that is left to sweep`);
  const points = [];
  for (const at of new Set(list.split(',').map((text) => readSetting(axis, text.trim())))) {
    const tuning = entrants.map(async (entrant, which) => {
      if (takers[which].length === 0) return entrant;
      const names = { ...entrant.names };
      for (const phase of takers[which]) names[phase] += `+${axis}=${String(at).replace('e+', 'e')}`;
      return { ...entrant, names, ...(await loadStrategy(names, seed)) };
    });
    points.push({ entrants: await Promise.all(tuning), registers: registers.at(0), at });
  }
  return { axis, points };
}

async function phasesTaking(parameter: string, { names }: Named) {
  const open: string[][] = await Promise.all(
    PHASES.map(async (phase) => (names[phase] ? openParametersOf(phase, names[phase]) : [])),
  );
  return PHASES.filter((_, index) => open[index].includes(parameter));
}

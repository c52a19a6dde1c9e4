/** From the words of `--allocator`, `--weights` and `--split` to what `compile` takes. */
import { ALLOCATORS, PROFILES, type ProfileName, type SelectedProblem, SPLIT_METHODS } from '@placement/compiler';
import type { Allocator, SplitMethod, Weigher } from '@placement/contracts';
import type { Source } from '@placement/ir';
import type { Failure } from '../failure.js';

export const USUAL_ALLOCATOR = 'linear-scan';

export interface PhaseNames {
  readonly allocator?: string;
  readonly weights?: string;
  readonly split?: string;
}

export interface Phases {
  readonly allocator?: Allocator;
  readonly weights?: Weigher;
  readonly split?: SplitMethod;
  /** What they were loaded by. */
  readonly names?: PhaseNames;
  /** No output may replace these. */
  readonly plugInFiles: readonly string[];
  /** Gives a better report of an error from `compile`, if a plug-in is to blame. */
  readonly explain?: (error: unknown, source: Source, select: () => SelectedProblem[]) => Failure | undefined;
}

export async function withPhases<Request extends PhaseNames & { readonly profile?: ProfileName }>(
  request: Request,
): Promise<Omit<Request, keyof PhaseNames> & Phases> {
  const { allocator, weights, split, ...others } = request;
  const names = { allocator, weights, split };
  if (!namesPlugIn(names)) {
    const phases = { allocator: builtIn(ALLOCATORS, allocator), split: builtIn(SPLIT_METHODS, split) };
    return { ...others, names, ...phases, plugInFiles: [] };
  }
  const { loadPhases } = await import('../plug-ins/load-phases.js');
  const usual = PROFILES[request.profile ?? 'release'].allocator;
  return { ...others, names, ...(await loadPhases({ allocator: allocator ?? usual, weights, split })) };
}

export function namesPlugIn({ allocator, weights, split }: PhaseNames): boolean {
  return weights !== undefined || isForeign(ALLOCATORS, allocator) || isForeign(SPLIT_METHODS, split);
}

export function isForeign(table: object, name: string | undefined): name is string {
  return name !== undefined && !Object.hasOwn(table, name);
}

export function builtIn<Phase>(table: Readonly<Record<string, Phase>>, name: string | undefined): Phase | undefined {
  return name !== undefined && Object.hasOwn(table, name) ? table[name] : undefined;
}

import { createBatchAllocator, type ProfileName, type Workers } from '@placement/compiler';
import { type PhaseNames, withPhases } from './phases.js';

export interface Assignment {
  readonly names: PhaseNames & { readonly profile?: ProfileName };
  readonly batch: Parameters<Workers['allocate']>[0];
}

function serve(): (assignment: Assignment) => ReturnType<Workers['allocate']> {
  const load = async (names: Assignment['names']) => {
    const { profile, allocator, weights, split } = await withPhases(names);
    return createBatchAllocator({ profile, allocator, weights, split, clock: () => performance.now() });
  };
  let allocator: ReturnType<typeof load> | undefined;
  return async ({ names, batch }) => (await (allocator ??= load(names)))(batch);
}

export default serve();

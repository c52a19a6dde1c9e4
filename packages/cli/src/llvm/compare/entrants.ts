import type { LlvmAllocator } from '@placement/llvm-bridge';
import type { PhaseNames } from '../../build/phases.js';
import { wrongUsage } from '../../failure.js';
import { type Entrant, loadEntrant, namesIn } from '../../lab/contestants.js';
import { ALLOCATORS_OF_LLVM } from '../names.js';

/** One of LLVM's own allocators. */
export interface Rival {
  readonly name: string;
  readonly names: PhaseNames;
  readonly llvm: LlvmAllocator;
}

export type AnyEntrant = Entrant | Rival;

interface SharedChoices extends PhaseNames {
  readonly registers?: number;
}

/** The shared `--weights` and `--split` are for our allocators alone. */
export async function loadAnyEntrants(
  entries: readonly string[],
  shared: SharedChoices,
  seed: number,
): Promise<AnyEntrant[]> {
  const entrants: AnyEntrant[] = [];
  for (const name of entries) {
    const { allocator = name } = namesIn(name, {});
    const llvm = ALLOCATORS_OF_LLVM.get(allocator);
    if (llvm !== undefined && name !== allocator) throw wrongUsage(`${allocator} takes no weights or split method`);
    if (llvm !== undefined && shared.registers !== undefined)
      throw wrongUsage(`--registers can't shrink the machine of ${allocator}`);
    entrants.push(llvm === undefined ? await loadEntrant(name, shared, seed) : { name, names: {}, llvm });
  }
  return entrants;
}

import type { Allocator, AllocatorInput, Placement } from '@placement/contracts';
import { formBundles } from './bundles.js';
import { Contest } from './contest.js';
import { Costs } from './costs.js';
import { DEFAULTS, type GreedyOptions, type Settings, settingsOf } from './options.js';
import { Pieces } from './piece.js';
import { placementOf } from './placement.js';
import { Workspace } from './workspace.js';

/**
 * A priority-based allocator with eviction and splitting, after LLVM's greedy allocator and regalloc2's bundles.
 *
 * Long pieces go first, and a denser piece evicts a sparser one. A piece that finds no register is cut into the region
 * that is worth keeping in one, and the rest. Unlike LLVM's, one exact minimum cut finds that region, within blocks and
 * across them alike, so splitting around a call, around a loop and around a rival are all the same step.
 */
function place(input: AllocatorInput, settings: Settings, workspace: Workspace): Placement {
  const costs = new Costs(input, settings);
  const pieces = new Pieces(workspace.ranges);
  formBundles(input, costs, pieces);
  const wholeCount = pieces.all.length;
  const contest = new Contest(input, settings, costs, pieces, workspace);
  contest.decideAll();
  contest.giveSecondChances();
  contest.recolour();
  contest.noteFallbacks();
  return placementOf(input, pieces.all, wholeCount, workspace.graph);
}

function allocatorWith(settings: Settings): Allocator {
  // It is held weakly, so that one huge function doesn't keep its memory for good.
  let idle: WeakRef<Workspace> | undefined;
  return {
    name: 'greedy',
    place(input) {
      const kept = idle;
      const { hasWideSets } = input.machine;
      let workspace = kept?.deref();
      if (workspace?.hasWideSets !== hasWideSets) workspace = new Workspace(hasWideSets);
      idle = undefined;
      const placement = place(input, settings, workspace);
      workspace.clear();
      idle = kept?.deref() === workspace ? kept : new WeakRef(workspace);
      return placement;
    },
  };
}

/** `greedy` with other settings. */
export function createGreedy(options: GreedyOptions = {}): Allocator {
  return allocatorWith(settingsOf(options));
}

/** The allocator of the `O3` profile: it evicts by weight, and splits by minimum cuts. */
export const greedy: Allocator = allocatorWith(DEFAULTS);

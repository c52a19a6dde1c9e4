import type { Allocator, AllocatorInput, Placement } from '@placement/contracts';
import { colour } from './colour/colour.js';
import { Context } from './context.js';
import { DEFAULTS, type Settings, settingsOf, type SsaColouringOptions } from './options.js';
import { placementOf } from './placement.js';
import { boundSplits } from './spill/bound-splits.js';
import { linkStays } from './spill/link-stays.js';
import { prune } from './spill/prune.js';
import { spill } from './spill/spill.js';

/**
 * Allocation in two phases, which SSA allows: once no more values are live than there are registers, a walk in
 * dominance order finds a register for each. Spilling follows Braun and Hack, "Register Spilling and Live-Range
 * Splitting for SSA-Form Programs" (2009), and colouring Braun, Mallon and Hack, "Preference-Guided Register
 * Assignment" (2010). With two registers:
 *
 *                       stays         colours
 *     %a = load         a             r0
 *     %b = load         a b           r0 r1
 *     %c = load           b c            r1 r0       %a is read last, so it leaves
 *     print %b, %c        b c            r1 r0
 *     return %a         a             r0             a new stay, which may have another colour
 *
 * The papers make a new value of each reload, and repair SSA. Here a reload starts a new `Stay`, and `Link`s join the
 * stays over edges as phi functions would. So a mutable value needs nothing of its own.
 */
function place(input: AllocatorInput, settings: Settings): Placement {
  const context = new Context(input, settings);
  const plan = spill(context);
  linkStays(context, plan);
  prune(context, plan);
  boundSplits(context, plan);
  colour(context, plan);
  return placementOf(context, plan);
}

function allocatorWith(settings: Settings): Allocator {
  return { name: 'ssa-colouring', wantsSsa: true, place: (input) => place(input, settings) };
}

/** `ssa-colouring` with other settings. */
export function createSsaColouring(options: SsaColouringOptions = {}): Allocator {
  return allocatorWith(settingsOf(options));
}

/** It spills by next-use distance, and then colours in dominance order, guided by preferences. */
export const ssaColouring: Allocator = allocatorWith(DEFAULTS);

import type { Liveness, Machine } from '@placement/contracts';

/**
 * A `RegisterMatrix` or a graph may be asked for without a Machine. To be right even so where registers overlap, it
 * uses the one for which the masks of that Liveness were derived, as those of each allocator's input are.
 */
const machines = new WeakMap<Liveness, Machine>();

export function noteMachine(liveness: Liveness, machine: Machine): void {
  if (machine.hasOverlap || machine.hasWideSets) machines.set(liveness, machine);
  else machines.delete(liveness);
}

export function machineNotedFor(liveness: Liveness): Machine | undefined {
  return machines.get(liveness);
}

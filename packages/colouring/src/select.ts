import { type AllocatorInput, NONE, type Problem, STACK, type ValueId, ValueTrait } from '@placement/contracts';
import type { RegisterChooser } from '@placement/hints';
import type { CoalescedGraph, Node } from './coalesced-graph.js';
import { withGroupsTogether } from './groups.js';
import { recolour } from './recolour.js';

/**
 * Colours the nodes in order. One that finds no colour, even by `recolour`, falls apart again
 * (Park and Moon 1998): each of its members may take a register alone. Those left share a slot, so their copies still
 * vanish.
 */
export function select(input: AllocatorInput, graph: CoalescedGraph, order: Node[], chooser: RegisterChooser): void {
  const turns = input.problem.groupCount === 0 ? order : withGroupsTogether(input.problem, graph, order);
  const failed = turns.filter((node) => chooser.placeTogether(graph.membersOf(node)) === NONE);
  const uncoloured = recolour(input, graph, chooser, failed).map((node) => graph.membersOf(node));
  placeHeaviestFirst(uncoloured.flat(), chooser);
  shareSlots(input.problem, uncoloured, chooser);
}

export function placeHeaviestFirst(values: ValueId[], chooser: RegisterChooser): void {
  values.sort((first, second) => chooser.spillCosts[second] - chooser.spillCosts[first]);
  for (const value of values) chooser.place(value);
}

function shareSlots(problem: Problem, groups: ValueId[][], { homes }: RegisterChooser): void {
  const mayShare = (value: ValueId): boolean =>
    homes.homeOf(value) === STACK &&
    problem.frameObjectOf(value) === NONE &&
    !problem.valueIs(value, ValueTrait.MemoryBound);
  let slot = 0;
  for (const members of groups) {
    const sharers = members.filter(mayShare);
    if (sharers.length < 2) continue;
    for (const value of sharers) homes.setSlot(value, slot);
    slot++;
  }
}

import {
  type AllocatorInput,
  isRegister,
  NONE,
  type Problem,
  STACK,
  type ValueId,
  ValueTrait,
} from '@placement/contracts';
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
  const turns =
    input.problem.groupCount === 0 ? order : withGroupsTogether(input.problem, order, (value) => graph.nodeOf(value));
  const failed = turns.filter((node) => graph.isNode(node) && chooser.placeTogether(graph.membersOf(node)) === NONE);
  const uncoloured = recolour(input, graph, chooser, failed).map((node) => graph.membersOf(node));
  placeHeaviestFirst(input.problem, uncoloured.flat(), chooser);
  shareSlots(input.problem, uncoloured, chooser);
}

export function placeHeaviestFirst(problem: Problem, values: ValueId[], chooser: RegisterChooser): void {
  values.sort((first, second) => chooser.spillCosts[second] - chooser.spillCosts[first]);
  const turns = problem.groupCount === 0 ? values : withGroupsTogether(problem, values, (value) => value);
  for (const value of turns) if (!isRegister(chooser.homes.homeOf(value))) chooser.place(value);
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

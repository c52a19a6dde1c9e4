import { type AllocatorInput, NONE, type Problem, STACK, type ValueId, ValueTrait } from '@placement/contracts';
import { groupBy, newBytes } from '@placement/contracts';
import type { RegisterChooser } from '@placement/hints';
import type { CoalescedGraph, Node } from './coalesced-graph.js';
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

/** The first of a group's nodes brings the others forward, or their places would be gone when their turns came. */
function withGroupsTogether(problem: Problem, graph: CoalescedGraph, order: readonly Node[]): Node[] {
  const groupsOf = groupBy(
    problem.columns.operandValue.map((value, operand) =>
      problem.groupOf(operand) === NONE ? NONE : graph.nodeOf(value),
    ),
    problem.valueCount,
  );
  const turns: Node[] = [];
  const hasTurn = newBytes(problem.valueCount);
  const add = (node: Node): void => {
    if (hasTurn[node] === 0 && graph.isNode(node)) turns.push(node);
    hasTurn[node] = 1;
  };
  for (let index = 0, next = 0; index < order.length; index++) {
    for (add(order[index]); next < turns.length; next++) {
      for (let entry = groupsOf.start[turns[next]]; entry < groupsOf.start[turns[next] + 1]; entry++) {
        const group = problem.groupOf(groupsOf.items[entry]);
        for (let member = problem.firstMember(group); member < problem.endMember(group); member++) {
          add(graph.nodeOf(problem.valueOf(member)));
        }
      }
    }
  }
  return turns;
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

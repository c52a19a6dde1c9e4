import { groupBy, newBytes, NONE, type Problem, type ValueId, type WeigherInput } from '@placement/contracts';
import type { CoalescedGraph, Node } from './coalesced-graph.js';

/** A member of a group needs a whole register of the group's class, and each neighbour may spoil one. */
export function countWholes({ machine, problem }: WeigherInput, graph: CoalescedGraph): void {
  for (let group = 0; group < problem.groupCount; group++) {
    const wholes = machine.classes[problem.classOfGroup(group)].order.length;
    for (let member = problem.firstMember(group); member < problem.endMember(group); member++) {
      const node = graph.nodeOf(problem.valueOf(member));
      graph.colourCounts[node] = Math.min(graph.colourCounts[node], wholes);
    }
  }
}

/** The first of a group's nodes brings the others forward, or their places would be gone when their turns came. */
export function withGroupsTogether(problem: Problem, order: readonly Node[], nodeOf: (value: ValueId) => Node): Node[] {
  const groupsOf = groupBy(
    problem.columns.operandValue.map((value, operand) => (problem.groupOf(operand) === NONE ? NONE : nodeOf(value))),
    problem.valueCount,
  );
  const turns: Node[] = [];
  const hasTurn = newBytes(problem.valueCount);
  const add = (node: Node): void => {
    if (hasTurn[node] === 0) turns.push(node);
    hasTurn[node] = 1;
  };
  for (let index = 0, next = 0; index < order.length; index++) {
    for (add(order[index]); next < turns.length; next++) {
      for (let entry = groupsOf.start[turns[next]]; entry < groupsOf.start[turns[next] + 1]; entry++) {
        const group = problem.groupOf(groupsOf.items[entry]);
        for (let member = problem.firstMember(group); member < problem.endMember(group); member++) {
          add(nodeOf(problem.valueOf(member)));
        }
      }
    }
  }
  return turns;
}

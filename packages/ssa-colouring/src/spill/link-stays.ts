import { newIntegers, NONE } from '@placement/contracts';
import type { Context } from '../context.js';
import { Arrival, type Link, type Plan } from '../plan.js';

/** The paper's coupling of blocks: each stay that starts with its block gets a link for each edge that leads there. */
export function linkStays({ input: { problem } }: Context, plan: Plan): void {
  const { stays } = plan;
  const exitIds = newIntegers(problem.valueCount).fill(NONE);
  for (const block of problem.flow.reversePostorder) {
    for (const stay of plan.exits[block]) exitIds[stay.value] = stay.id;
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
      const successor = problem.targetOf(edge);
      for (let id = plan.firstStay[successor]; id < plan.endStay[successor]; id++) {
        const target = stays[id];
        if (target.arrival !== Arrival.Entry) break;
        if (target.isEmpty) continue;
        const brought = target.parameter === NONE ? target.value : problem.argumentOf(edge, target.parameter);
        const source = exitIds[brought] === NONE ? undefined : stays[exitIds[brought]];
        const nextOutgoing = source?.outgoing;
        const link: Link = { edge, brought, source, target, nextIncoming: target.incoming, nextOutgoing };
        target.incoming = link;
        if (source !== undefined) source.outgoing = link;
      }
    }
    for (const stay of plan.exits[block]) exitIds[stay.value] = NONE;
  }
}

import { BindingKind, newBytes } from '@placement/contracts';
import type { BlockId } from '@placement/ir';
import type { Anchor, VariableTracker } from '@placement/lowering';
import { type Fact, type Facts, overlap } from './facts.js';

/** No more facts than this hold at once, which keeps the work linear. Those of the oldest inlined calls go first. */
const MOST_FACTS = 128;

/** Oldest first. Anchors that no assignment parts share one array. */
export type State = readonly Fact[];
export const NO_FACTS: State = [];

/** Gives the facts that hold before each anchor, on each path of the input that leads there. */
export function flowFacts(tracker: VariableTracker, facts: Facts): State[] {
  const { assignments, blockStarts, successors } = tracker;
  const blockCount = blockStarts.length - 1;
  const states = new Array<State>(blockStarts[blockCount]).fill(NO_FACTS);
  if (assignments.length === 0) return states;
  const asserted = new Map<Anchor, Fact[]>();
  for (const { anchor, subject, place } of assignments) {
    const fact = facts.sharedFactOf(subject, place);
    if (asserted.get(anchor)?.push(fact) === undefined) asserted.set(anchor, [fact]);
  }

  const entering = new Map<BlockId, State>([[0, NO_FACTS]]);
  const isStale = newBytes(blockCount);
  for (isStale[0] = 1; isStale.includes(1);) {
    for (let block = 0; block < blockCount; block++) {
      if (isStale[block] === 0) continue;
      isStale[block] = 0;
      let state = entering.get(block) ?? NO_FACTS;
      for (let anchor = blockStarts[block]; anchor < blockStarts[block + 1]; anchor++) {
        for (const fact of asserted.get(anchor) ?? NO_FACTS) state = assume(state, fact, facts);
        states[anchor] = state;
      }
      for (let edge = successors.starts[block]; edge < successors.starts[block + 1]; edge++) {
        const successor = successors.ends[edge];
        const known = entering.get(successor);
        const met = known === undefined ? state : known.filter((fact) => state.includes(fact));
        if (met.length === known?.length) continue;
        entering.set(successor, met);
        isStale[successor] = 1;
      }
    }
  }
  return states;
}

function assume(state: State, fact: Fact, { instances }: Facts): State {
  const next = state.filter((other) => !overlap(fact, other));
  if (fact.kind !== BindingKind.Nothing) next.push(fact);
  if (next.length <= MOST_FACTS) return next;
  const inlined = next.findIndex(({ instance }) => instances[instance].inlinedAt !== undefined);
  return next.toSpliced(Math.max(inlined, 0), 1);
}

import type { BlockId } from '@placement/ir';
import { filled, identity, type ControlFlow } from './control-flow.js';

export interface DominatorTree {
  /** Each block's immediate dominator. The entry is its own. */
  readonly parent: readonly BlockId[];
  readonly depth: readonly number[];
}

/** The Semi-NCA algorithm (Georgiadis 2005). It works on preorder numbers throughout. */
export function findDominators(flow: ControlFlow): DominatorTree {
  const { preorder, entered } = flow;
  const searchParent = filled(preorder.length, 0);
  for (let node = 1; node < preorder.length; node++) searchParent[node] = entered[flow.parent[preorder[node]]];
  const semidominator = findSemidominators(flow, searchParent.slice());
  const dominator = searchParent;
  const parent = filled(entered.length, 0);
  const depth = filled(entered.length, 0);
  for (let node = 1; node < preorder.length; node++) {
    while (dominator[node] > semidominator[node]) dominator[node] = dominator[dominator[node]];
    const block = preorder[node];
    parent[block] = preorder[dominator[node]];
    depth[block] = depth[parent[block]] + 1;
  }
  return { parent, depth };
}

function findSemidominators(flow: ControlFlow, ancestor: number[]): number[] {
  const semidominator = identity(ancestor.length);
  const least = semidominator.slice();
  const path = filled(ancestor.length, 0);
  for (let node = ancestor.length - 1; node > 0; node--) {
    const predecessors = flow.predecessors[flow.preorder[node]];
    for (let index = 0; index < predecessors.length; index++) {
      const source = flow.entered[predecessors[index]];
      let length = 0;
      for (let step = source; step > node && ancestor[step] > node; step = ancestor[step]) path[length++] = step;
      while (length > 0) {
        const step = path[--length];
        least[step] = Math.min(least[step], least[ancestor[step]]);
        ancestor[step] = ancestor[ancestor[step]];
      }
      semidominator[node] = Math.min(semidominator[node], least[source]);
    }
    least[node] = semidominator[node];
  }
  return semidominator;
}

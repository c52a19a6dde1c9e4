import { Dominators } from '@placement/flow';
import type { BlockId } from '@placement/ir';
import { identity, type ControlFlow } from './control-flow.js';
import { type Loops, WHOLE_FUNCTION } from './loops.js';

/** For each block in a loop, its nearest dominator outside the innermost one. For another, the block itself. */
export function findPreheaders(flow: ControlFlow, loops: Loops): BlockId[] {
  const preheaders = identity(flow.rank.length);
  if (loops.headers.length === 0) return preheaders;
  const { parent } = new Dominators(flow.graph);
  for (let index = 0; index < flow.order.length; index++) {
    const block = flow.order[index];
    const loop = loops.loopOf[block];
    if (loop === WHOLE_FUNCTION) continue;
    let dominator = parent[block];
    while (loops.contains(loop, dominator)) dominator = preheaders[dominator];
    preheaders[block] = dominator;
  }
  return preheaders;
}

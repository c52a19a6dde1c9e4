import type { BlockId, IndirectJump } from '@placement/ir';
import type { Draft } from '../draft.js';
import { indirectJump, jump } from '../terminators.js';
import type { ControlFlow } from './control-flow.js';

/**
 * An edge of an indirect jump can't be split later, since its target is an address in some table. So each target gets a
 * landing block now, which takes over its label. A label is one place, so several indirect jumps first become one.
 * It may make locals mutable.
 */
export function addLandings(draft: Draft, flow: ControlFlow): Map<string, BlockId> {
  const landings = new Map<string, BlockId>();
  if (!draft.contents.indirectJump) return landings;
  const jumps = new Map<BlockId, IndirectJump>();
  for (const block of flow.order) {
    const { terminator } = draft.blocks[block];
    if (terminator.kind === 'indirectJump') jumps.set(block, terminator);
  }
  if (jumps.size === 0) return landings;
  const [[block, terminator]] = jumps.size === 1 ? jumps : [mergeJumps(draft, jumps)];
  terminator.targets = [...new Set(terminator.targets)].map((target) => {
    const landing = draft.addBlock(jump(target, terminator.position), block);
    const { name } = draft.blocks[target];
    draft.blocks[landing].name = name;
    draft.blocks[target].name = '';
    landings.set(name, landing);
    return landing;
  });
  return landings;
}

function mergeJumps(draft: Draft, jumps: ReadonlyMap<BlockId, IndirectJump>): [BlockId, IndirectJump] {
  // A def may cease to dominate its uses, so SSA is built again for every local.
  draft.locals.forEach((local, id) => (draft.locals[id] = { ...local, mutable: true }));
  const [{ position }] = jumps.values();
  const address = draft.addLocal('ptr', '', true);
  const targets = [...new Set([...jumps.values()].flatMap((each) => each.targets))];
  const merged = indirectJump(address, targets, position);
  const dispatch = draft.blocks.push({ name: '', phis: [], instructions: [], terminator: merged }) - 1;
  for (const [block, each] of jumps) {
    draft.blocks[block].instructions.push({ kind: 'copy', result: address, value: each.address, position });
    draft.blocks[block].terminator = jump(dispatch, each.position);
  }
  for (const phi of targets.flatMap((target) => draft.blocks[target].phis)) {
    const carrier = draft.addLocal(draft.typeOf(phi.result), '', true);
    phi.blocks.forEach((source, index) => {
      if (!jumps.has(source)) return;
      draft.blocks[source].instructions.push({ kind: 'copy', result: carrier, value: phi.values[index], position });
    });
    phi.blocks.push(dispatch);
    phi.values.push(carrier);
  }
  return [dispatch, merged];
}

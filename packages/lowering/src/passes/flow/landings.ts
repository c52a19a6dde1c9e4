import { type BlockId, Op, type StepId, StepWriter } from '@placement/ir';
import type { Draft } from '../draft.js';

/**
 * An edge of an indirect jump can't be split later, since its target is an address in some table. So each target gets a
 * landing block now, which takes over its label. A label is one place, so several indirect jumps first become one.
 * It may make locals mutable.
 */
export function addLandings(draft: Draft): Map<string, BlockId> {
  const { ssa } = draft;
  const landings = new Map<string, BlockId>();
  if (ssa.countMade(Op.IndirectJump) === 0) return landings;
  const terminators = Array.from(draft.flow.order, (block) => ssa.terminatorOf(block));
  const jumps = terminators.filter((step) => ssa.opOf(step) === Op.IndirectJump);
  if (jumps.length === 0) return landings;
  const jump = jumps.length === 1 ? jumps[0] : mergeJumps(draft, jumps);
  const block = ssa.blockOf(jump);
  const writer = new StepWriter(ssa).replacing(jump);
  const targets = [...new Set(ssa.targetsOf(jump))].map((target) => {
    const landing = draft.addBlock(block);
    writer.atEnd(landing).jump(target);
    landings.set(ssa.blockName(target), landing);
    ssa.setBlockName(landing, ssa.blockName(target));
    ssa.setBlockName(target, '');
    return landing;
  });
  writer.atEnd(block).indirectJump(ssa.addressOf(jump), targets);
  return landings;
}

function mergeJumps(draft: Draft, jumps: readonly StepId[]): StepId {
  const { ssa } = draft;
  // A def may cease to dominate its uses, so SSA is built again for every local.
  for (let local = 0; local < ssa.localCount; local++) ssa.setMutable(local, true);
  const writer = new StepWriter(ssa).before(jumps[0]);
  const address = ssa.addLocal('ptr', '', true);
  const targets = [...new Set(jumps.flatMap((jump) => ssa.targetsOf(jump)))];
  const dispatch = ssa.addBlock();
  const merged = writer.atEnd(dispatch).indirectJump(address, targets);
  for (const jump of jumps) {
    writer.before(jump).copy(address, ssa.addressOf(jump));
    draft.jumpInstead(jump, dispatch);
  }
  const sources = new Set(jumps.map((jump) => ssa.blockOf(jump)));
  for (const target of targets) {
    for (let phi = ssa.firstStep(target); ssa.opOf(phi) === Op.Phi; phi = ssa.next(phi)) {
      const [values, blocks] = [ssa.argumentsOf(phi), ssa.targetsOf(phi)];
      const carrier = ssa.addLocal(ssa.typeOf(ssa.result(phi)), '', true);
      blocks.forEach((source, way) => {
        if (sources.has(source)) writer.before(ssa.terminatorOf(source)).copy(carrier, values[way]);
      });
      writer.replacing(phi).phi(ssa.result(phi), [...values, carrier], [...blocks, dispatch]);
    }
  }
  return merged;
}

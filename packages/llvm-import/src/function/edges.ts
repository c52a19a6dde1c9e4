/** A call or assembly that ends its block may leave work, such as joining a result's words. That goes on its edges. */
import { NONE } from '@placement/contracts';
import type { BlockId, SsaOperand, StepId } from '@placement/ir';
import type { FunctionReader } from './function-reader.js';

/** Moves what follows the terminator, if anything, to a new block on the way to `target`. */
export function moveRestToEdge({ ssa, emit, labels }: FunctionReader, terminator: StepId, target: BlockId): void {
  const rest = ssa.next(terminator);
  if (rest === NONE) return;
  const source = emit.block;
  const detour = labels.addDetour(source, target);
  ssa.moveRest(rest, detour);
  emit.atEnd(detour).jump(target);
  emit.atEnd(source);
  for (let way = 0; way < ssa.targetCount(terminator); way++) {
    if (ssa.target(terminator, way) === target) ssa.setTarget(terminator, way, detour);
  }
}

/** Has `finish` write its steps on each edge of the latest step, and gives its values. */
export function finishOnEachEdge(reader: FunctionReader, finish: () => SsaOperand[]): SsaOperand[] {
  const { ssa, emit } = reader;
  const terminator = emit.latest;
  const first = finish();
  if (emit.latest === terminator) return first;
  // The edges may meet again anywhere, so it is left to lowering to place the phis.
  const merged = first.map((part) => ssa.addLocal(emit.typeOf(part), '', true));
  [...new Set(ssa.targetsOf(terminator))].forEach((target, index) => {
    (index === 0 ? first : finish()).forEach((part, at) => emit.copy(merged[at], part));
    moveRestToEdge(reader, terminator, target);
  });
  return merged;
}

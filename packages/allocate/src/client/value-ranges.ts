import {
  BindingKind,
  earlyPoint,
  instructionAt,
  type InstructionId,
  type Machine,
  type Problem,
} from '@placement/contracts';
import type { Step, ValueId } from '@placement/contracts';
import { computeLiveness } from '@placement/liveness';
import type { Allocated } from '../allocate.js';
import { variableLocations } from '../variable-locations.js';
import type { Locations } from './location.js';
import type { ValueRange } from './result.js';

/** By value: where it is while it is live. Each value stands in as a variable, so the ranges follow every edit. */
export function valueRangesOf(
  machine: Machine,
  given: Problem,
  allocated: Allocated,
  locations: Locations,
  indicesOf: (from: Step, to: Step) => [number, number],
): ValueRange[][] {
  const bound = bindEachValue(given);
  const found = variableLocations(machine, bound, allocated);
  const byValue = Array.from({ length: given.valueCount }, (): ValueRange[] => []);
  for (let range = 0; range < found.rangeCount; range++) {
    const ranges = byValue[bound.columns.bindingVariable[found.bindingOf(range)]];
    const [from, to] = indicesOf(found.from(range), found.to(range));
    const location = locations.of(found.locationOf(range));
    const last = ranges.at(-1);
    if (last?.to === from && last.location === location) ranges[ranges.length - 1] = { ...last, to };
    else if (from < to) ranges.push({ from, to, location });
  }
  return byValue;
}

function bindEachValue(problem: Problem): Problem {
  const liveness = computeLiveness(problem);
  const bindings: { at: InstructionId; value: ValueId; kind: BindingKind }[] = [];
  for (let value = 0; value < problem.valueCount; value++) {
    for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
      let at = liveness.firstCrossed(range);
      if (earlyPoint(at) === liveness.from(range) && problem.definesEarly(at, value)) at++;
      const end = instructionAt(liveness.to(range) + 1);
      for (; at < end; at = problem.endInstruction(problem.flow.blockOf(at))) {
        bindings.push({ at, value, kind: BindingKind.Value });
      }
      if (end < problem.instructionCount) bindings.push({ at: end, value, kind: BindingKind.Nothing });
    }
  }
  bindings.sort((a, b) => a.at - b.at);
  return problem.with({
    bindingInstruction: Int32Array.from(bindings, ({ at }) => at),
    bindingVariable: Int32Array.from(bindings, ({ value }) => value),
    bindingKind: Int32Array.from(bindings, ({ kind }) => kind),
    bindingTarget: Int32Array.from(bindings, ({ kind, value }) => (kind === BindingKind.Value ? value : 0)),
    bindingPieceOffset: new Int32Array(bindings.length),
    bindingPieceSize: new Int32Array(bindings.length),
  });
}

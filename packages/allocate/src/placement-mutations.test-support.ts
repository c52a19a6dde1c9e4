import { InstructionTrait, isRegister, NONE, Registers, ValueTrait } from '@placement/contracts';
import { instructionsWithCode, operandsOf, upTo } from './editable-allocation.test-support.js';

// Each mutation lists the ways in which it can spoil a valid Placement, as changes to a copy of its columns.

/** Pairs of values of one class that live through an instruction together. */
function neighbours({ problem, liveness }) {
  return instructionsWithCode(problem).flatMap((at) => {
    const live = upTo(problem.valueCount).filter((value) => liveness.crosses(value, at));
    return live
      .map((value, index) => ({ at, value, other: live[(index + at + 1) % live.length] }))
      .filter(({ value, other }) => value !== other && problem.classOf(value) === problem.classOf(other));
  });
}

function copyPairs({ problem }) {
  return upTo(problem.instructionCount)
    .filter((at) => problem.instructionIs(at, InstructionTrait.Copy))
    .flatMap((at) =>
      operandsOf(problem, at)
        .filter((operand) => problem.isDef(operand))
        .map((def) => ({ at, value: problem.valueOf(def), other: problem.valueOf(def + 1) })),
    );
}

export function moving({ problem, placement }, value, at, register) {
  const isChange = isRegister(register) && placement.placeAt(value, at) !== register;
  if (!isChange || problem.valueIs(value, ValueTrait.MemoryBound | ValueTrait.Pinned)) return [];
  return [(columns) => (columns.segmentPlace[placement.segmentAt(value, at)] = register)];
}

const joining = (pairsOf) => (subject) =>
  pairsOf(subject).flatMap(({ at, value, other }) => moving(subject, value, at, subject.placement.placeAt(other, at)));

export const placementMutations = {
  'overlapping registers': joining(neighbours),
  'a false claim of coalescing': joining(copyPairs),

  'overlapping slots': (subject) =>
    neighbours(subject)
      .filter(
        ({ value, other }) => subject.placement.slotOf(value) !== NONE && subject.placement.slotOf(other) !== NONE,
      )
      .map(
        ({ value, other }) =>
          (columns) =>
            (columns.valueSlot[value] = columns.valueSlot[other]),
      ),

  'a caller-saved register over a call': (subject) => {
    const { machine, problem, liveness } = subject;
    const calls = instructionsWithCode(problem).filter((at) => problem.instructionIs(at, InstructionTrait.Call));
    return upTo(problem.valueCount).flatMap((value) => {
      const classId = problem.classOf(value);
      const lost = machine.clobberedByCall(classId, problem.sizeOf(value));
      // The last in the order is the least likely to hold another value too.
      const register = machine.classes[classId].order.findLast((id) => Registers.has(lost, id)) ?? NONE;
      return calls.filter((at) => liveness.crosses(value, at)).flatMap((at) => moving(subject, value, at, register));
    });
  },
};

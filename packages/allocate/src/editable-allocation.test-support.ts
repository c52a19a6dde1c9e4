import { Allocation, InstructionTrait, isRegister } from '@placement/contracts';

export function upTo(end, first = 0) {
  const numbers = [];
  for (let next = first; next < end; next++) numbers.push(next);
  return numbers;
}

/** An Allocation as plain lists, which a mutation can change. */
export function takeApart(problem, allocation) {
  const { operandLocation, instructionSwapped, slotSize, slotFrameObject } = allocation.columns;
  const editOf = (edit) => ({ value: allocation.valueOf(edit), from: allocation.from(edit), to: allocation.to(edit) });
  const gaps = upTo(allocation.gapOn(problem.edgeCount)).map((gap) =>
    upTo(allocation.endEdit(gap), allocation.firstEdit(gap)).map(editOf),
  );
  return {
    locations: [...operandLocation],
    swapped: [...instructionSwapped],
    slotSizes: [...slotSize],
    slotObjects: [...slotFrameObject],
    maps: upTo(problem.instructionCount).map((at) => [...allocation.stackMapOf(at)]),
    registerMaps: upTo(problem.instructionCount).map((at) => [...allocation.registerMapOf(at)]),
    gaps,
    unreported: [],
  };
}

/** The clobbered set is made anew. Left stale, it would give each mutant away, whatever else the verifier missed. */
export function putTogether(machine, problem, parts) {
  const edits = parts.gaps.flat();
  const written = new Set([
    ...edits.flatMap(({ to }) => aliasesOf(machine, to)),
    ...writtenByInstructions(machine, problem, parts),
  ]);
  const clobbered = [...written].filter((id) => machine.registers[id].allocatable && !parts.unreported.includes(id));
  return new Allocation({
    operandLocation: new Int32Array(parts.locations),
    instructionSwapped: new Int32Array(parts.swapped),
    gapEditStart: startsOf(parts.gaps),
    editValue: new Int32Array(edits.map(({ value }) => value)),
    editFrom: new Int32Array(edits.map(({ from }) => from)),
    editTo: new Int32Array(edits.map(({ to }) => to)),
    slotSize: new Int32Array(parts.slotSizes),
    slotFrameObject: new Int32Array(parts.slotObjects),
    instructionMapStart: startsOf(parts.maps),
    mapSlot: new Int32Array(parts.maps.flat()),
    instructionRegisterMapStart: startsOf(parts.registerMaps),
    mapRegister: new Int32Array(parts.registerMaps.flat()),
    clobbered: new Int32Array(clobbered).sort(),
  });
}

export function instructionsWithCode(problem) {
  const codeless = InstructionTrait.Copy | InstructionTrait.Undefined;
  return upTo(problem.instructionCount).filter(
    (at) => problem.flow.isReachable(problem.flow.blockOf(at)) && !problem.instructionIs(at, codeless),
  );
}

export const operandsOf = (problem, at) => upTo(problem.endOperand(at), problem.firstOperand(at));

const aliasesOf = (machine, location) => (isRegister(location) ? machine.registers[location].aliases : []);

function writtenByInstructions(machine, problem, { locations }) {
  return instructionsWithCode(problem).flatMap((at) => {
    const counts = (id) => machine.registers[id].savedSize > 0 || !problem.instructionIs(at, InstructionTrait.Call);
    const clobbers = upTo(problem.clobberCount(at)).map((index) => problem.clobberOf(at, index));
    const defs = operandsOf(problem, at).filter((operand) => problem.isDef(operand));
    return [
      ...defs.flatMap((def) => aliasesOf(machine, locations[def])),
      ...clobbers.flatMap((id) => aliasesOf(machine, id)).filter(counts),
    ];
  });
}

function startsOf(lists) {
  const starts = new Int32Array(lists.length + 1);
  lists.forEach((list, index) => (starts[index + 1] = starts[index] + list.length));
  return starts;
}

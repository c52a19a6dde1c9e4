import { Constraint, InstructionTrait, isRegister, NONE, Registers, Role, slotLocation } from '@placement/contracts';
import { ValueTrait } from '@placement/contracts';
import { detour, editsOf, operandsWhere, registersOf } from './allocation-mutations.test-support.js';
import { instructionsWithCode, operandsOf, upTo } from './editable-allocation.test-support.js';
import { moving } from './placement-mutations.test-support.js';

// The ways to spoil a result that need overlap, parts, groups or one of the rarer constraints.

/** The allocatable registers of a value's class that overlap this one, and are not it. */
function overlapping({ machine, problem }, value, register) {
  return (isRegister(register) ? machine.registers[register].aliases : []).filter(
    (id) =>
      id !== register && machine.registers[id].allocatable && machine.registers[id].classId === problem.classOf(value),
  );
}

/** A few of a class's registers, since a wide class would give thousands of mutants. */
function someRegistersOf(subject, operand, test = () => true) {
  const taken = subject.allocation.locationOf(operand);
  return registersOf(subject, subject.problem.valueOf(operand))
    .filter((id) => !subject.machine.overlaps(id, taken) && test(id))
    .slice(-3);
}

const elsewhere = (isChosen, isWanted) => (subject) =>
  operandsWhere(subject, (operand, location) => isRegister(location) && isChosen(subject.problem, operand)).flatMap(
    (found) =>
      someRegistersOf(subject, found.operand, (id) => isWanted(subject, found.operand, id)).map((id) =>
        moveWithTie(subject, found, id),
      ),
  );

/** A tied def goes along, so that the tie is not what gives the mutant away. */
function moveWithTie(subject, found, register) {
  const def = subject.problem.tiedDefOf(found.operand);
  return (parts) => {
    detour(subject, found, register)(parts);
    if (def !== NONE) detour(subject, { ...found, operand: def }, register)(parts);
  };
}

const keepsRest = (problem, def) => problem.hasPart(def) && problem.constraintOf(def) === Constraint.Tied;
const isFreeDef = (problem, def) =>
  problem.isDef(def) && problem.constraintOf(def) === Constraint.Register && problem.groupOf(def) === NONE;
const mapsRegisters = ({ problem }) =>
  instructionsWithCode(problem).filter((at) => problem.instructionIs(at, InstructionTrait.MapsRegisters));

/** The registers that the block's later instructions read. */
function readLater({ problem, allocation }, at) {
  const uses = upTo(problem.firstOperand(problem.endInstruction(problem.flow.blockOf(at))), problem.endOperand(at));
  return uses
    .filter((use) => !problem.isDef(use))
    .map((use) => allocation.locationOf(use))
    .slice(0, 6);
}

export const allocationMutationsOverUnits = {
  'a def in a register that overlaps a live one': (subject) =>
    operandsWhere(subject, (def) => isFreeDef(subject.problem, def)).flatMap((def) =>
      readLater(subject, def.at)
        .flatMap((live) => overlapping(subject, subject.problem.valueOf(def.operand), live))
        .filter((register) => !subject.machine.overlaps(register, def.location))
        .map((register) => detour(subject, def, register)),
    ),

  'a stray move to a register that overlaps a live one': (subject) =>
    operandsWhere(subject, (use, location) => !subject.problem.isDef(use) && isRegister(location)).flatMap(
      ({ at, operand, location }) =>
        readLater(subject, at - 1)
          .flatMap((live) => overlapping(subject, subject.problem.valueOf(operand), live))
          .filter((to) => !subject.machine.overlaps(to, location))
          .map(
            (to) => (parts) =>
              parts.gaps[subject.allocation.gapBefore(at)].push({
                value: subject.problem.valueOf(operand),
                from: location,
                to,
              }),
          ),
    ),

  'a move from a register that only overlaps the source': (subject) =>
    editsOf(subject).flatMap(({ gap, index, value, from }) =>
      overlapping(subject, value, from).map((register) => (parts) => (parts.gaps[gap][index].from = register)),
    ),

  /** The pair is tied in another register, to which the old contents never come. */
  'a def of a part that loses the rest': (subject) => {
    const { machine, problem } = subject;
    return operandsWhere(subject, (def, location) => keepsRest(problem, def) && isRegister(location)).flatMap((def) => {
      const use = problem.governorOf(def.at, def.operand);
      return someRegistersOf(subject, use, (id) => Registers.has(problem.registersFor(machine, use), id)).map(
        (register) => (parts) => {
          detour(subject, def, register)(parts);
          parts.locations[use] = register;
        },
      );
    });
  },

  'a register that lacks the part': elsewhere(
    (problem, operand) => problem.hasPart(operand) && problem.constraintOf(operand) !== Constraint.Tied,
    ({ machine, problem }, operand, id) => problem.partOf(machine, operand).of(id) === NONE,
  ),

  'a member that leaves its group': elsewhere(
    (problem, operand) => problem.groupOf(operand) !== NONE,
    () => true,
  ),

  'a tie outside its further subset': elsewhere(
    (problem, operand) =>
      problem.extraSubsetOf(operand) !== NONE && problem.constraintOf(operand) === Constraint.Subset,
    ({ machine, problem }, operand, id) =>
      Registers.has(machine.subsets[problem.detailOf(operand)].registers, id) &&
      !Registers.has(problem.registersFor(machine, operand), id),
  ),

  'a pinned value in an allocatable register': (subject) =>
    operandsWhere(subject, (operand) =>
      subject.problem.valueIs(subject.problem.valueOf(operand), ValueTrait.Pinned),
    ).flatMap(({ operand }) =>
      someRegistersOf(subject, operand).map((register) => (parts) => (parts.locations[operand] = register)),
    ),

  'a temporary that overlaps an input': (subject) => {
    const { problem, allocation } = subject;
    return operandsWhere(subject, (def) => problem.isTemporary(def) && isFreeDef(problem, def)).flatMap(
      ({ at, operand }) =>
        operandsOf(problem, at)
          .filter((use) => problem.roleOf(use) === Role.Use)
          .flatMap((use) => overlapping(subject, problem.valueOf(operand), allocation.locationOf(use)))
          .map((register) => (parts) => (parts.locations[operand] = register)),
    );
  },

  'a def for one edge over a value that lives along another': (subject) => {
    const { problem, allocation } = subject;
    return operandsWhere(subject, (def) => problem.edgeOf(def) !== NONE && isFreeDef(problem, def)).flatMap(
      ({ operand, location }) =>
        registersOf(subject, problem.valueOf(operand))
          .filter((id) => allocation.clobbered.includes(id) && !subject.machine.overlaps(id, location))
          .slice(0, 8)
          .map((register) => (parts) => {
            parts.locations[operand] = register;
            parts.gaps[allocation.gapOn(problem.edgeOf(operand))].unshift({
              value: problem.valueOf(operand),
              from: register,
              to: location,
            });
          }),
    );
  },

  'edits on a sealed edge': ({ problem, allocation }) =>
    upTo(problem.edgeCount)
      .filter((edge) => problem.flow.isSealed(edge))
      .map((edge) => ({ edge, before: allocation.gapBefore(problem.terminatorOf(problem.flow.sourceOf(edge))) }))
      .filter(({ before }) => allocation.hasEdits(before))
      .map(
        ({ edge, before }) =>
          (parts) =>
            parts.gaps[allocation.gapOn(edge)].push(parts.gaps[before].at(-1)),
      ),

  'a spill of what cannot be spilled': (subject) => {
    const { machine, problem, allocation } = subject;
    const isUnspillable = (operand) => !machine.classes[problem.classOf(problem.valueOf(operand))].spillable;
    return operandsWhere(subject, (use) => isUnspillable(use) && !problem.isDef(use)).map(
      ({ at, operand, location }) =>
        (parts) => {
          parts.slotSizes.push(64);
          parts.slotObjects.push(NONE);
          parts.gaps[allocation.gapBefore(at)].push({
            value: problem.valueOf(operand),
            from: location,
            to: slotLocation(allocation.slotCount),
          });
        },
    );
  },

  'a reference missing from a register map': (subject) =>
    mapsRegisters(subject).flatMap((at) =>
      upTo(subject.allocation.registerMapOf(at).length).map(
        (index) => (parts) => parts.registerMaps[at].splice(index, 1),
      ),
    ),

  'a stray register in a map': (subject) =>
    mapsRegisters(subject).flatMap((at) =>
      [...subject.allocation.clobbered]
        .filter((register) => !subject.allocation.registerMapOf(at).includes(register))
        .map((register) => (parts) => parts.registerMaps[at].push(register)),
    ),
};

export const placementMutationsOverUnits = {
  'homes that share a unit': (subject) => {
    const { problem, liveness, placement } = subject;
    return instructionsWithCode(problem).flatMap((at) => {
      const live = upTo(problem.valueCount).filter(
        (value) => liveness.crosses(value, at) && !problem.valueIs(value, ValueTrait.Pinned),
      );
      return live.flatMap((value, index) =>
        overlapping(subject, value, placement.placeAt(live[(index + at + 1) % live.length], at)).flatMap((register) =>
          moving(subject, value, at, register),
        ),
      );
    });
  },
};

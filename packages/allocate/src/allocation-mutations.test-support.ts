import { Constraint, EditKind, InstructionTrait, isRegister, isSlot, NONE, NOWHERE } from '@placement/contracts';
import { Registers, Role, slotAt, slotLocation } from '@placement/contracts';
import { instructionsWithCode, operandsOf, upTo } from './editable-allocation.test-support.js';

// Each mutation lists the ways in which it can spoil a valid Allocation, as changes to that Allocation's parts.

export function editsOf({ problem, allocation }) {
  return upTo(allocation.gapOn(problem.edgeCount)).flatMap((gap) =>
    upTo(allocation.endEdit(gap), allocation.firstEdit(gap)).map((edit, index) => ({
      gap,
      index,
      kind: allocation.kindOf(edit),
      value: allocation.valueOf(edit),
      from: allocation.from(edit),
      to: allocation.to(edit),
      isOnEdge: gap >= allocation.gapOn(0),
    })),
  );
}

export function operandsWhere({ problem, allocation }, test) {
  return instructionsWithCode(problem)
    .filter((at) => !allocation.isSwapped(at))
    .flatMap((at) =>
      operandsOf(problem, at).map((operand) => ({ at, operand, location: allocation.locationOf(operand) })),
    )
    .filter(({ operand, location }) => location !== NOWHERE && test(operand, location));
}

const dropping = (test) => (subject) =>
  editsOf(subject)
    .filter(test)
    .map(
      ({ gap, index }) =>
        (parts) =>
          parts.gaps[gap].splice(index, 1),
    );

/** Puts an operand elsewhere, with a move that keeps the data right, so often just its constraint is broken. */
export function detour({ problem, allocation }, { at, operand, location }, elsewhere) {
  const value = problem.valueOf(operand);
  const block = problem.flow.blockOf(at);
  const edges = upTo(problem.endEdge(block), problem.firstEdge(block));
  const gapsAfter =
    at === problem.terminatorOf(block) ? edges.map((edge) => allocation.gapOn(edge)) : [allocation.gapAfter(at)];
  return (parts) => {
    parts.locations[operand] = elsewhere;
    if (problem.isDef(operand))
      for (const gap of gapsAfter) parts.gaps[gap].unshift({ value, from: elsewhere, to: location });
    else parts.gaps[allocation.gapBefore(at)].push({ value, from: location, to: elsewhere });
  };
}

export const registersOf = ({ machine, problem }, value) => machine.classes[problem.classOf(value)].order;

const breaking = (constraint) => (subject) => {
  const { machine, problem } = subject;
  return operandsWhere(subject, (operand) => problem.constraintOf(operand) === constraint).flatMap((use) =>
    registersOf(subject, problem.valueOf(use.operand))
      .filter((id) => id !== use.location)
      .filter((id) => constraint === Constraint.Tied || !Registers.has(problem.registersFor(machine, use.operand), id))
      .slice(0, 32)
      .map((register) => detour(subject, use, register)),
  );
};

const sharing = (defRole, useRole) => (subject) => {
  const { problem, allocation } = subject;
  const isFree = (operand) =>
    problem.roleOf(operand) === defRole && problem.constraintOf(operand) === Constraint.Register;
  return operandsWhere(subject, isFree).flatMap((def) =>
    operandsOf(problem, def.at)
      .filter((use) => problem.roleOf(use) === useRole)
      .map((use) => allocation.locationOf(use))
      .filter((location) => registersOf(subject, problem.valueOf(def.operand)).includes(location))
      .map((register) => detour(subject, def, register)),
  );
};

export const allocationMutations = {
  'a dropped spill store': dropping(({ kind }) => kind === EditKind.Spill),
  'a dropped reload': dropping(({ kind }) => kind === EditKind.Reload),
  'a dropped remat': dropping(({ kind }) => kind === EditKind.Remat),
  'a dropped edge move': dropping(({ kind, isOnEdge }) => kind === EditKind.Move && isOnEdge),
  'a broken tie': breaking(Constraint.Tied),
  'a register outside its subset': breaking(Constraint.Subset),
  'a fixed operand in another register': breaking(Constraint.Fixed),
  'a stack operand in a register': breaking(Constraint.Stack),
  'an early def that shares an input': sharing(Role.EarlyDef, Role.Use),
  'a def that shares a late use': sharing(Role.Def, Role.LateUse),

  'a move from a register never written': (subject) =>
    editsOf(subject)
      .filter(({ from }) => isRegister(from))
      .flatMap(({ gap, index, value }) =>
        registersOf(subject, value)
          .slice(-32)
          .filter((register) => !subject.allocation.clobbered.includes(register))
          .map((register) => (parts) => (parts.gaps[gap][index].from = register)),
      ),

  'a swapped parallel move': (subject) =>
    editsOf(subject)
      .filter(({ index, to }, position, all) => index > 0 && all[position - 1].from === to)
      .map(
        ({ gap, index }) =>
          (parts) =>
            parts.gaps[gap].splice(index - 1, 2, parts.gaps[gap][index], parts.gaps[gap][index - 1]),
      ),

  'a reload from another slot': (subject) =>
    editsOf(subject)
      .filter(({ from }) => isSlot(from) && slotAt(from) > 0)
      .map(
        ({ gap, index, from }) =>
          (parts) =>
            (parts.gaps[gap][index].from = slotLocation(slotAt(from) - 1)),
      ),

  'a slot too narrow': ({ allocation }) =>
    upTo(allocation.slotCount)
      .filter((slot) => allocation.sizeOfSlot(slot) > 1 && allocation.frameObjectOf(slot) === NONE)
      .map((slot) => (parts) => (parts.slotSizes[slot] /= 2)),

  'a move too narrow': (subject) => {
    const { problem } = subject;
    return editsOf(subject).flatMap(({ gap, index, value, from }) => {
      const narrower = upTo(problem.valueCount).find(
        (other) => problem.classOf(other) === problem.classOf(value) && problem.sizeOf(other) < problem.sizeOf(value),
      );
      return from === NOWHERE || narrower === undefined ? [] : [(parts) => (parts.gaps[gap][index].value = narrower)];
    });
  },

  'one operand too many in memory': (subject) => {
    const { problem, allocation } = subject;
    const couldBe = (operand, location) => problem.constraintOf(operand) === Constraint.Any && isRegister(location);
    return operandsWhere(subject, couldBe)
      .filter(({ at }) => problem.memoryLimitOf(at) === 0)
      .map((operand) => (parts) => {
        parts.slotSizes.push(64);
        parts.slotObjects.push(NONE);
        detour(subject, operand, slotLocation(allocation.slotCount))(parts);
      });
  },

  'a false claim of swapped inputs': ({ problem }) =>
    instructionsWithCode(problem)
      .filter((at) => problem.instructionIs(at, InstructionTrait.Commutes))
      .map((at) => (parts) => (parts.swapped[at] ^= 1)),

  'a reference missing from a stack map': ({ problem, allocation }) =>
    instructionsWithCode(problem).flatMap((at) =>
      upTo(allocation.stackMapOf(at).length).map((index) => (parts) => parts.maps[at].splice(index, 1)),
    ),

  'a stray slot in a stack map': ({ problem, allocation }) =>
    instructionsWithCode(problem)
      .filter((at) => problem.instructionIs(at, InstructionTrait.Safepoint))
      .flatMap((at) =>
        upTo(allocation.slotCount)
          .filter((slot) => !allocation.stackMapOf(at).includes(slot))
          .map((slot) => (parts) => (parts.maps[at] = [...parts.maps[at], slot].sort((a, b) => a - b))),
      ),

  'a register missing from the clobbered set': ({ allocation }) =>
    [...allocation.clobbered].map((register) => (parts) => parts.unreported.push(register)),
};

import { type Machine, type RegisterId, Registers, type RegisterSet } from '@placement/contracts';
import type { Holdings } from './holdings.js';
import type { Need } from './need.js';

/**
 * Those of a need's untried registers that the later needs can't tell from the one that has just failed, and so would
 * fail too. Leaving them out keeps the search small.
 */
export function likeChoices(machine: Machine, holdings: Holdings, need: Need, later: readonly Need[]): RegisterSet {
  const { classId, chosen: failed } = need;
  if (!holdings.isUntouched(failed)) return Registers.none;
  const { bank } = machine.classes[classId];
  const rivals = later
    .flatMap((other) => [other, ...other.members])
    .filter((other) => machine.classes[other.classId].bank === bank);
  const shape = shapeOf(machine, failed, rivals);
  if (shape === undefined) return Registers.none;
  const isAlike = (register: RegisterId): boolean =>
    holdings.isUntouched(register) &&
    !machine.overlaps(register, failed) &&
    shapeOf(machine, register, rivals) === shape;
  return Registers.of(machine.membersOf(classId, need.untried).filter(isAlike));
}

/**
 * Which registers within this one each rival may take. Exchanging the units of two registers of one shape turns any
 * solution into another. There is none if a rival may take a register that reaches outside it.
 */
function shapeOf(machine: Machine, register: RegisterId, rivals: readonly Need[]): string | undefined {
  const { units, unitOffsets, aliases } = machine.registers[register];
  let shape = unitOffsets.join();
  for (const alias of aliases) {
    const inner = machine.registers[alias];
    const takers = rivals.map(({ classId, registers }) => classId === inner.classId && Registers.has(registers, alias));
    if (!takers.includes(true)) continue;
    const positions = inner.units.map((unit) => units.indexOf(unit));
    if (positions.includes(-1)) return undefined;
    shape += ` ${positions.join()}:${takers.map(Number).join('')}`;
  }
  return shape;
}

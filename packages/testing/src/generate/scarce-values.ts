import { Constraint, type Machine, type RegisterId, Role, ValueTrait } from '@placement/contracts';
import { type DraftOperand, draftOperand, type DraftValue } from '../draft.js';
import type { Style } from './style.js';

/**
 * The values that can't take part in all that others do: those that name reserved registers, and those that can't be
 * spilled. A class of the latter has no more values than registers, so each allocator can place them.
 */
export class ScarceValues {
  private readonly pinned = new Map<DraftValue, RegisterId>();
  private readonly unspillable: DraftValue[] = [];
  /** Those that no call leaves. They stay within a block, where it is known that no call comes between. */
  private readonly fleeting = new Set<DraftValue>();

  constructor(
    machine: Machine,
    private readonly style: Style,
  ) {
    const { registers } = machine;
    for (const { id: classId, size, order, spillable, firstRegister, endRegister } of machine.classes) {
      const named = (register: RegisterId, traits: ValueTrait): DraftValue => ({
        name: `in_${registers[register].name}`,
        classId,
        size,
        traits,
      });
      for (let register = firstRegister; register < endRegister && this.pinned.size < 3; register++) {
        const isReserved = registers[register].aliases.every((alias) => !registers[alias].allocatable);
        if (isReserved) this.pinned.set(named(register, ValueTrait.Pinned), register);
      }
      const values = spillable ? [] : order.slice(0, 4).map((register) => named(register, ValueTrait.None));
      this.unspillable.push(...values);
      if (order.some((register) => registers[register].savedSize < size))
        values.forEach((value) => this.fleeting.add(value));
    }
  }

  has(value: DraftValue): boolean {
    return this.pinned.has(value) || this.unspillable.includes(value);
  }

  isFleeting(value: DraftValue): boolean {
    return this.fleeting.has(value);
  }

  /** Perhaps a use and a def of each sort. */
  operands(defined: readonly DraftValue[]): DraftOperand[] {
    const { style } = this;
    const operands: DraftOperand[] = [];
    for (const role of [Role.Use, Role.Def]) {
      const usable = (value: DraftValue): boolean => role === Role.Def || defined.includes(value);
      const pinned = style.draws('reserved') ? [...this.pinned].filter(([value]) => usable(value)) : [];
      for (const [value, register] of style.random.sample(pinned, 1)) {
        operands.push(draftOperand(value, role, Constraint.Fixed, register));
      }
      const unspillable = style.draws('unspillable') ? this.unspillable.filter(usable) : [];
      for (const value of style.random.sample(unspillable, 1)) {
        operands.push(draftOperand(value, role, style.wants('any') ? Constraint.Any : Constraint.Register));
      }
    }
    return operands;
  }
}

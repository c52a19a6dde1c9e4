import { type ClassId, type Machine, NONE, type RegisterId, type SubsetId } from '@placement/contracts';
import type { RegisterLocation } from './location.js';
import { refuse, refuseKind } from './request-fields.js';

const byMachine = new WeakMap<Machine, MachineNames>();

/** What a client's names mean on one Machine. It is made once, and serves each function. */
export class MachineNames {
  /** Each result shares them, so they are frozen. */
  readonly locations: readonly RegisterLocation[];

  static of(machine: Machine): MachineNames {
    let names = byMachine.get(machine);
    if (names === undefined) byMachine.set(machine, (names = new MachineNames(machine)));
    return names;
  }

  private constructor(readonly machine: Machine) {
    const locations = new Array<RegisterLocation>(machine.registers.length);
    for (const { name: className, registers } of machine.data.classes) {
      for (const [number, { name, madeOf: pieces = [] }] of registers.entries()) {
        const index = machine.registerNamed(name);
        const madeOf = Object.freeze(pieces.map((piece) => locations[machine.registerNamed(piece)]));
        locations[index] = Object.freeze({ kind: 'register', name, index, class: className, number, madeOf });
      }
    }
    this.locations = locations;
  }

  register(field: string, name: string): RegisterId {
    const id = this.machine.registerNamed(name);
    return id === NONE ? this.refuseName(field, 'register', name) : id;
  }

  registerClass(name: string): ClassId {
    const id = this.machine.classNamed(name);
    return id === NONE ? this.refuseName('`class`', 'class', name) : id;
  }

  subset(name: string): SubsetId {
    const id = this.machine.subsetNamed(name);
    return id === NONE ? this.refuseName('`subset`', 'subset', name) : id;
  }

  private refuseName(field: string, noun: string, name: unknown): never {
    if (typeof name !== 'string') refuseKind(field, `the name of a ${noun}`, name);
    return refuse(`machine \`${this.machine.name}\` has no ${noun} \`${name}\``);
  }
}

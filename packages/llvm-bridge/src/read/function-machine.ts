import {
  type ClassId,
  Machine,
  type MachineDescription,
  NONE,
  type RegisterId,
  type SubsetId,
} from '@placement/contracts';
import { Refusal } from '../errors.js';
import type { Bank } from '../targets/facts.js';
import type { Named, Register, RegisterFile, VirtualClass } from '../targets/register-file.js';

type ClassDescription = MachineDescription['classes'][number];
type Reservations = Readonly<Record<string, readonly string[]>>;

/** A Machine, and the way between its ids and the target's registers. */
export class FunctionMachine {
  readonly machine: Machine;
  private readonly reserved: ReadonlySet<string>;
  private readonly subsets = new Map<string, SubsetId>();

  /** `extras` are the tuples and the derived classes that the function needs. The listed classes are always there. */
  constructor(
    readonly file: RegisterFile,
    name: string,
    reservations: Reservations,
    extras: readonly VirtualClass[],
  ) {
    this.reserved = new Set(Object.values(reservations).flat());
    const classes = [...Object.keys(file.facts.classes).map((listed) => file.virtualClass(listed)), ...extras];
    const banks = file.facts.banks.filter((bank) => !bank.members || extras.some((extra) => extra.bank === bank));
    const described = banks.map((bank) => this.describe(bank, classes));
    this.machine = new Machine({ name, classes: described.filter(({ order }) => order.length > 0) });
  }

  /** What a physical register's name means, unless the function may not allocate it. */
  tracked(name: string): Named | undefined {
    const named = this.file.named(name);
    return named !== undefined && this.isFree(named.register) ? named : undefined;
  }

  isFree({ members }: Register): boolean {
    return members.every(({ name }) => !this.reserved.has(name));
  }

  idOf({ name }: Register): RegisterId {
    return this.machine.registerNamed(name);
  }

  registerOf(id: RegisterId): Register {
    return this.file.register(this.machine.registers[id].name);
  }

  classOf({ name }: Bank): ClassId {
    return this.machine.classNamed(name);
  }

  /** Gives `NONE` where any register of the bank will do. */
  subsetOf(virtual: VirtualClass): SubsetId {
    let subset = this.subsets.get(virtual.name);
    if (subset !== undefined) return subset;
    const names = this.freeNames(virtual.registers).join();
    if (names === '') throw new Refusal(`each register of class \`${virtual.name}\` is reserved`);
    const { subsets } = this.machine.data.classes[this.classOf(virtual.bank)];
    subset = this.machine.subsetNamed(subsets.find(({ registers }) => registers.join() === names)?.name ?? '');
    this.subsets.set(virtual.name, subset);
    return subset;
  }

  isRestricted(virtual: VirtualClass): boolean {
    return this.subsetOf(virtual) !== NONE;
  }

  private freeNames(registers: readonly Register[]): string[] {
    return registers.filter((register) => this.isFree(register)).map(({ name }) => name);
  }

  private describe(bank: Bank, classes: readonly VirtualClass[]): ClassDescription {
    const { facts } = this.file;
    const order = this.freeNames(bank.registers.map((name) => this.file.register(name)));
    const kept: Partial<Record<string, number>> = facts.masks[facts.usualMasks[0]];
    const subsets = new Map<string, { name: string; registers: string[] }>();
    for (const virtual of classes.filter((one) => one.bank === bank)) {
      const registers = this.freeNames(virtual.registers);
      const isNew = registers.length > 0 && registers.length < order.length && !subsets.has(registers.join());
      if (isNew) subsets.set(registers.join(), { name: virtual.name, registers });
    }
    return {
      name: bank.name,
      size: sized(Math.max(...Object.values(bank.views).map(({ size }) => size))),
      registers: bank.registers.map((name, index) =>
        bank.members ? { name, madeOf: [...bank.members[index]] } : { name },
      ),
      order,
      calleeSaved: order.flatMap((register) => (kept[register] ? { register, size: sized(kept[register]) } : [])),
      saves: bank.saves,
      scratchShared: bank.scratch.filter((name) => order.includes(name)),
      subsets: [...subsets.values()],
    };
  }
}

function sized(bytes: number): ClassDescription['size'] {
  return bytes as ClassDescription['size'];
}

const machines = new Map<string, FunctionMachine>();

/** Functions with the same needs share a Machine. It has overlap only if the function has tuples. */
export function machineFor(
  file: RegisterFile,
  reservations: Reservations,
  used: readonly VirtualClass[],
): FunctionMachine {
  const isListed = ({ bank, registers }: VirtualClass): boolean =>
    Object.keys(file.facts.classes).some((name) => {
      const listed = file.virtualClass(name);
      return (
        listed.bank === bank &&
        listed.registers.length === registers.length &&
        listed.registers.every((one, at) => one === registers[at])
      );
    });
  const extras = used.filter((virtual) => virtual.bank.members !== undefined || !isListed(virtual));
  extras.sort((one, other) => (one.name < other.name ? -1 : 1));
  const absent = Object.keys(reservations).map((label) => `no_${label}`);
  const name = ['llvm', file.facts.name, ...absent.sort(), ...extras.map((extra) => extra.name)].join('_');
  let machine = machines.get(name);
  if (machine === undefined) machines.set(name, (machine = new FunctionMachine(file, name, reservations, extras)));
  return machine;
}

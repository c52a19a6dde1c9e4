import { Refusal } from '../errors.js';
import type { Bank, Fold, TargetFacts, View } from './facts.js';

export interface Register {
  readonly name: string;
  readonly bank: Bank;
  /** Its position in its bank. */
  readonly index: number;
  /** A tuple's registers. Any other register is its own only member. */
  readonly members: Register[];
}

/** A register under one of LLVM's names. */
export interface Named {
  readonly register: Register;
  readonly view: View;
}

export interface VirtualClass {
  readonly name: string;
  readonly bank: Bank;
  readonly view: View;
  readonly registers: readonly Register[];
}

const files = new WeakMap<TargetFacts, RegisterFile>();

/** Looks things up in a target's facts. */
export class RegisterFile {
  private readonly registers = new Map<string, Register>();
  private readonly llvmNames = new Map<string, Named>();
  private readonly classes = new Map<string, VirtualClass>();
  private readonly folds = new Map<string, Fold[]>();

  private constructor(readonly facts: TargetFacts) {
    for (const bank of facts.banks) {
      bank.registers.forEach((name, index) => {
        const members = bank.members?.[index].map((member) => this.register(member)) ?? [];
        const register = { name, bank, index, members };
        this.registers.set(name, register);
        if (members.length > 0) return;
        members.push(register);
        for (const view of Object.values(bank.views)) this.llvmNames.set(view.names[index], { register, view });
      });
    }
  }

  static of(facts: TargetFacts): RegisterFile {
    let file = files.get(facts);
    if (file === undefined) files.set(facts, (file = new RegisterFile(facts)));
    return file;
  }

  register(name: string): Register {
    const register = this.registers.get(name);
    if (register === undefined) throw new Error(`${this.facts.name} has no register ${name}`);
    return register;
  }

  /** What a physical register's name means, or nothing for one that is never allocated. */
  named(name: string): Named | undefined {
    const named = this.llvmNames.get(name);
    if (named !== undefined || this.facts.untracked.test(name)) return named;
    throw new Refusal(`it uses the register \`${name}\`, which the bridge does not know`);
  }

  /** The view by which a value of this size is moved. */
  viewOfSize(bank: Bank, size: number): View {
    const views = Object.values(bank.views);
    return views.find((view) => view.size >= size) ?? views[views.length - 1];
  }

  /** What an operand with this sub-register index means, when its virtual register is in `register`. */
  narrowed(register: Register, whole: VirtualClass, subRegister: string): Named {
    if (subRegister === '') return { register, view: whole.view };
    const facts = Object.hasOwn(this.facts.subRegisters, subRegister)
      ? this.facts.subRegisters[subRegister]
      : undefined;
    const { member: first = 0, count = 1 } = facts ?? {};
    const members = register.members.slice(first, first + count);
    const member = this.registers.get(members.map(({ name }) => name).join('_'));
    if (facts === undefined || member === undefined || !Object.hasOwn(member.bank.views, facts.view)) {
      throw new Refusal(
        `it uses the part \`${subRegister}\` of class \`${whole.name}\`, which the bridge does not know`,
      );
    }
    return { register: member, view: member.bank.views[facts.view] };
  }

  /**
   * LLVM names each class that it derives for how it came about: `a_and_b` is an intersection, and
   * `a_with_part_in_b` has the registers of `a` whose part is in `b`.
   */
  virtualClass(name: string): VirtualClass {
    let found = this.classes.get(name);
    if (found !== undefined) return found;
    const [first, ...rest] = name.split(/_(and|with|in)_/);
    const { bank, view, registers } = this.listedClass(first, name);
    let [admitted, member] = [registers, 0];
    for (let at = 0; at < rest.length; at += 2) {
      const word = rest[at + 1];
      if (rest[at] === 'with') member = this.facts.subRegisters[word]?.member ?? member;
      else {
        const other = this.listedClass(word, name);
        if (other.bank === bank) member = 0;
        admitted = admitted.filter((one) => other.registers.includes(other.bank === bank ? one : one.members[member]));
      }
    }
    if (admitted.length === 0) throw unknownClass(name);
    this.classes.set(name, (found = { name, bank, view, registers: admitted }));
    return found;
  }

  /** By register, the bytes that a call with this mask keeps. */
  keptUnder(mask: string): Partial<Record<string, number>> {
    if (Object.hasOwn(this.facts.masks, mask)) return this.facts.masks[mask];
    if (!mask.startsWith('CustomRegMask(')) throw new Refusal(`it makes a call with the register mask \`${mask}\``);
    const listed = [...mask.matchAll(/\$(\w+)/g)].flatMap(([, name]) => this.llvmNames.get(name) ?? []);
    const narrowestFirst = listed
      .filter(({ view }) => !view.offset)
      .sort((one, other) => one.view.size - other.view.size);
    return Object.fromEntries(narrowestFirst.map(({ register, view }) => [register.name, view.size]));
  }

  foldsOf(opcode: string): readonly Fold[] {
    let folds = this.folds.get(opcode);
    if (folds === undefined)
      this.folds.set(opcode, (folds = this.facts.folds.filter((one) => one.opcodes.test(opcode))));
    return folds;
  }

  private listedClass(name: string, derived: string): VirtualClass {
    const facts = Object.hasOwn(this.facts.classes, name) ? this.facts.classes[name] : undefined;
    const bank = this.facts.banks.find((one) => one.name === facts?.bank);
    if (facts === undefined || bank === undefined) throw unknownClass(derived);
    const names = bank.registers.filter((one) => facts.registers?.includes(one) ?? true);
    return { name, bank, view: bank.views[facts.view], registers: names.map((one) => this.register(one)) };
  }
}

function unknownClass(name: string): Refusal {
  return new Refusal(`it uses registers of class \`${name}\`, which the bridge does not allocate`);
}

export function spell({ register, view }: Named): string {
  return view.names[register.index];
}

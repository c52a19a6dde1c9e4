import {
  type Allocation,
  EditKind,
  type Gap,
  isSlot,
  type Location,
  NONE,
  NOWHERE,
  slotAt,
} from '@placement/contracts';
import type { ValueId } from '@placement/contracts';
import { type Instruction, isRegisterOperand, type RegisterOperand } from '../mir/instruction.js';
import type { Access, Plan, Step } from '../read/plan.js';
import { STACK_ALIGNMENT } from '../read/traits.js';
import type { Fold, Storage } from '../targets/facts.js';
import type { Named, Register, RegisterFile, VirtualClass } from '../targets/register-file.js';
import type { Frame } from './frame.js';
import { type Assigned, assigned, type Line, newLine } from './lines.js';

/** Spells steps and edits with the registers and slots of an Allocation. */
export class LineWriter {
  private readonly file: RegisterFile;
  private readonly storages = new Map<string, Storage>();

  constructor(
    private readonly plan: Plan,
    private readonly allocation: Allocation,
    private readonly frame: Frame,
  ) {
    this.file = plan.registers.file;
  }

  edits(gap: Gap): Line[] {
    const lines: Line[] = [];
    for (let edit = this.allocation.firstEdit(gap); edit < this.allocation.endEdit(gap); edit++)
      lines.push(this.edit(edit));
    return lines;
  }

  step(step: Step): Line[] {
    const { kind, accesses } = step;
    const locationOf = ({ def, use }: Access): Location => this.allocation.locationOf(def === NONE ? use : def);
    if (kind === 'entry' || kind === 'copy') return [];
    if (kind === 'undefined') {
      const held = accesses.filter((access) => access.def !== NONE && locationOf(access) >= 0);
      return held.map((access) =>
        newLine('IMPLICIT_DEF', [assigned(this.whole(access.written, locationOf(access)), true)]),
      );
    }
    if (kind === 'resize') return this.resize(accesses[0].written, accesses[1].read, locationOf(accesses[0]));
    if (accesses.some((access) => access.def !== NONE && locationOf(access) === NOWHERE)) return [];
    const lines = step.instructions.map((instruction) => this.instruction(step, instruction, locationOf, false));
    return kind === 'plain'
      ? [...lines, ...accesses.flatMap((access) => this.startOfTuple(access, locationOf))]
      : lines;
  }

  slot(location: Location): string {
    return this.frame.slot(this.allocation, slotAt(location));
  }

  /** The register at a location, seen as wide as the value. */
  whole(value: ValueId, location: Location): Named {
    const register = this.plan.registers.registerOf(location);
    return { register, view: this.file.viewOfSize(register.bank, this.plan.values[value].size) };
  }

  private edit(edit: number): Line {
    const { allocation } = this;
    const [value, from, to] = [allocation.valueOf(edit), allocation.from(edit), allocation.to(edit)];
    switch (allocation.kindOf(edit)) {
      case EditKind.Move:
        return newLine('COPY', [assigned(this.whole(value, to), true), assigned(this.whole(value, from), false)]);
      case EditKind.Spill:
        return this.transfer('store', this.whole(value, from), this.slot(to));
      case EditKind.Reload:
        return this.transfer('load', this.whole(value, to), this.slot(from));
      case EditKind.Remat: {
        const { maker } = this.plan.values[value];
        if (maker === undefined) throw new Error(`nothing can make ${this.plan.values[value].name} again`);
        return this.instruction(maker, { ...maker.instructions[0], notes: [] }, () => to, true);
      }
    }
  }

  private transfer(direction: keyof Storage, named: Named, slot: string): Line {
    const { register, view } = named;
    const key = `${register.name} ${view.size}`;
    const storage = this.storages.get(key) ?? register.bank.storage(view.size, register.name, this.plan.traits);
    this.storages.set(key, storage);
    const [opcode, ...fields] = storage[direction];
    const isDef = direction === 'load';
    const operands = fields.flatMap((field): Line['operands'] => {
      if (field === 'SLOT') return [slot, ...this.file.facts.addressRest];
      if (field === 'REGISTER') return [assigned(named, isDef)];
      if (field !== 'MEMBERS') return [field];
      return register.members.map((one) =>
        assigned({ register: one, view: this.file.viewOfSize(one.bank, view.size) }, isDef),
      );
    });
    return newLine(opcode, operands, memoryOperand(direction, view.size, slot));
  }

  /** There is nothing to do, but later passes must learn that the wider register now holds something. */
  private resize(to: ValueId, from: ValueId, location: Location): Line[] {
    if (isSlot(location) || this.plan.values[to].size < this.plan.values[from].size) return [];
    return [widening(this.whole(from, location), this.whole(to, location))];
  }

  /** A tuple may be moved whole once one member is written, so the others must count as defined even if that def goes. */
  private startOfTuple(access: Access, locationOf: (access: Access) => Location): Line[] {
    const { virtual, read, written, operands } = access;
    const part = operands.find(({ isDef }) => isDef)?.subRegister ?? '';
    if (virtual?.bank.members === undefined || read !== NONE || part === '') return [];
    const whole = this.whole(written, locationOf(access));
    const members = operands
      .filter(({ isDef }) => isDef)
      .map((def) => this.file.narrowed(whole.register, virtual, def.subRegister));
    const line = widening(members[0], whole);
    line.operands.push(...members.slice(1).map((member) => assigned(member, false, { isImplicit: true })));
    return [line];
  }

  private instruction(
    step: Step,
    form: Instruction,
    locationOf: (access: Access) => Location,
    isRepeat: boolean,
  ): Line {
    const implied: Assigned[] = [];
    let folded: Access | undefined;
    const operands = form.operands.map((operand): Line['operands'][number] => {
      const access = isRegisterOperand(operand)
        ? step.accesses.find((one) => one.operands.includes(operand))
        : undefined;
      if (access === undefined || !isRegisterOperand(operand)) return operand;
      const { isDef, isImplicit, isEarly, tie } = operand;
      const traits = { isImplicit, isEarly, tie, isUndef: operand.isUndef && !isDef };
      const { virtual } = access;
      const fixed = virtual === undefined ? this.plan.registers.tracked(operand.physical) : undefined;
      if (virtual === undefined)
        return fixed === undefined ? operand : assigned(fixed, isDef, { ...traits, isRenamable: false });
      const isPlaced = access.read !== NONE || access.written !== NONE;
      if (isPlaced && isSlot(locationOf(access))) {
        folded = access;
        return '';
      }
      const register = isPlaced
        ? this.plan.registers.registerOf(locationOf(access))
        : this.anyRegister(step, virtual, locationOf);
      if (isDef && operand.subRegister !== '') implied.push(...this.wholeOf(access, virtual, operand, register));
      return assigned(this.file.narrowed(register, virtual, operand.subRegister), isDef, traits);
    });
    const line = { form, operands: [...operands, ...implied], isRepeat };
    return folded?.fold === undefined ? line : this.fold(line, folded, folded.fold, this.slot(locationOf(folded)));
  }

  /** A def of a part also names the whole, and reads it if it keeps the rest. */
  private wholeOf(access: Access, virtual: VirtualClass, def: RegisterOperand, register: Register): Assigned[] {
    const whole = { register, view: virtual.view };
    const clearsRest =
      register.members.length === 1 && this.file.narrowed(register, virtual, def.subRegister).view.clearsRest;
    const written = assigned(whole, true, { isImplicit: true });
    return access.read === NONE || clearsRest ? [written] : [assigned(whole, false, { isImplicit: true }), written];
  }

  /** For an `undef` input. It must still keep out of the way of early defs. */
  private anyRegister({ accesses }: Step, virtual: VirtualClass, locationOf: (access: Access) => Location): Register {
    const { registers } = this.plan;
    const early = accesses.filter(({ isEarly }) => isEarly);
    const taken = early.flatMap((access) => (access.physical ?? registers.registerOf(locationOf(access))).members);
    const free = virtual.registers.filter((one) => registers.isFree(one));
    return free.find(({ members }) => !members.some((member) => taken.includes(member))) ?? free[0];
  }

  private fold({ form, operands }: Line, access: Access, fold: Fold, slot: string): Line {
    const [first] = fold.operands;
    const address = [slot, ...this.file.facts.addressRest, ...(fold.appended === undefined ? [] : [fold.appended])];
    const { virtual, operands: mentions } = access;
    const size = virtual ? this.file.narrowed(virtual.registers[0], virtual, mentions[0].subRegister).view.size : 0;
    const memory = [
      ...(access.read === NONE ? [] : [memoryOperand('load', size, slot)]),
      ...(access.written === NONE ? [] : [memoryOperand('store', size, slot)]),
    ];
    return {
      form: {
        ...form,
        opcode: form.opcode.replace(fold.opcodes, fold.form),
        resultCount: access.written === NONE ? form.resultCount : 0,
        memory: memory.join(', '),
      },
      operands: operands.toSpliced(first, fold.operands.length, ...address),
      isRepeat: false,
    };
  }
}

function widening(narrow: Named, wide: Named): Line {
  const [def, use] = [true, false].map((isDef) => assigned(narrow, isDef, { isRenamable: false }));
  return newLine('KILL', [def, use, assigned(wide, true, { isImplicit: true })]);
}

function memoryOperand(direction: keyof Storage, size: number, slot: string): string {
  const place = `${direction === 'load' ? 'from' : 'into'} ${slot}`;
  return `(${direction} (s${size * 8}) ${place}, align ${Math.min(size, STACK_ALIGNMENT)})`;
}

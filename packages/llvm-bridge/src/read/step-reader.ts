import { NONE, type ValueId } from '@placement/contracts';
import { Refusal } from '../errors.js';
import { type Instruction, isDebugInstruction, isRegisterOperand, type RegisterOperand } from '../mir/instruction.js';
import type { Bank, View } from '../targets/facts.js';
import type { Named, Register, VirtualClass } from '../targets/register-file.js';
import { Forwarding } from './forwarding.js';
import type { FunctionMachine } from './function-machine.js';
import { type Access, newAccess, newStep, type Step, type StepKind, type Value } from './plan.js';
import type { Stretch } from './stretches.js';

/** What a physical register holds, and which of its bytes. */
interface Contents {
  readonly value: ValueId;
  readonly from: number;
  readonly to: number;
}

/**
 * Turns instructions into steps over values. A virtual register is one mutable value. A physical register is a new
 * value each time that it is written, with operands that are fixed to it; between blocks it is one mutable value.
 */
export class StepReader {
  readonly values: Value[] = [];
  /** By virtual register. */
  readonly virtualValues = new Map<number, ValueId>();
  private readonly carried = new Map<Register, ValueId>();
  private readonly contents = new Map<Register, Contents>();
  private readonly forwarding: Forwarding;

  constructor(
    private readonly registers: FunctionMachine,
    private readonly classNames: readonly string[],
    private readonly stretches: readonly Stretch[],
  ) {
    this.forwarding = new Forwarding(registers, (virtual) => this.classOf(virtual));
  }

  read(stretch: Stretch): Step[] {
    const isEntry = stretch === this.stretches[0];
    if (stretch.startsBlock) this.contents.clear();
    const liveIns = this.liveInsOf(stretch);
    const entry = isEntry ? [entryInstruction(stretch.block.liveIns)] : [];
    for (const { register, view } of isEntry ? [] : liveIns) {
      const value = this.carriedValue(register);
      this.values[value].size = Math.max(this.values[value].size, view.size + (view.offset ?? 0));
      this.contents.set(register, { value, from: 0, to: Infinity });
    }
    this.forwarding.addStretch([...entry, ...stretch.body, ...stretch.terminators], this.liveOutOf(stretch));
    const steps = entry.map((one) => this.step('entry', [one], []));
    let debug: Instruction[] = [];
    for (const instruction of stretch.body) {
      if (isDebugInstruction(instruction)) debug.push(instruction);
      else if (!this.forwarding.dropped.has(instruction)) {
        steps.push(this.step('plain', [instruction], debug));
        debug = [];
      }
    }
    return [...steps, this.step('terminator', stretch.terminators, debug)];
  }

  /** The part of its register that an operand means. A physical one must be tracked. */
  viewOf(operand: RegisterOperand): View {
    const named = operand.virtual === NONE ? this.registers.tracked(operand.physical) : undefined;
    if (named !== undefined) return named.view;
    const whole = this.classOf(operand.virtual);
    return this.registers.file.narrowed(whole.registers[0], whole, operand.subRegister).view;
  }

  private classOf(virtual: number): VirtualClass {
    return this.registers.file.virtualClass(this.classNames[virtual]);
  }

  private liveInsOf({ block, startsBlock }: Stretch): Named[] {
    return startsBlock ? block.liveIns.flatMap((name) => this.registers.tracked(name) ?? []) : [];
  }

  /** The results of `asm goto` count as live in the rest of its block. */
  private liveOutOf({ exits, terminators }: Stretch): Set<Register> {
    const live = exits.flatMap(({ target }) => this.liveInsOf(this.stretches[target]));
    if (exits.some(({ target }) => !this.stretches[target].startsBlock)) {
      for (const operand of terminators[0].operands) {
        const isResult = isRegisterOperand(operand) && operand.isDef && !operand.isDead && operand.physical !== '';
        const named = isResult ? this.registers.tracked(operand.physical) : undefined;
        if (named !== undefined) live.push(named);
      }
    }
    return new Set(live.map(({ register }) => register));
  }

  private step(kind: StepKind, instructions: readonly Instruction[], debug: readonly Instruction[]): Step {
    const step = newStep(kind, [], instructions, debug);
    const accesses = new Map<number | Register, Access>();
    for (const operand of instructions.flatMap(({ operands }) => operands)) {
      if (!isRegisterOperand(operand)) {
        if (/^(?:csr_|CustomRegMask|liveout)/.test(operand)) step.mask = operand;
        continue;
      }
      const key = operand.virtual !== NONE ? operand.virtual : this.registers.tracked(operand.physical)?.register;
      if (key === undefined) continue;
      let access = accesses.get(key);
      if (access === undefined) {
        const [virtual, physical] = typeof key === 'number' ? [this.classOf(key), undefined] : [undefined, key];
        access = newAccess(NONE, NONE, virtual, physical);
        accesses.set(key, access);
        step.accesses.push(access);
      }
      access.operands.push(operand);
      access.isEarly ||= operand.isEarly;
    }
    const hasEarly = step.accesses.some(({ isEarly }) => isEarly);
    for (const access of step.accesses) {
      if (access.physical === undefined) this.resolveVirtual(access);
      else {
        this.resolveUses(access, access.physical);
        this.resolveDefs(step, access, access.physical, hasEarly);
      }
      if (access.written !== NONE) this.values[access.written].defCount++;
    }
    return step;
  }

  private resolveVirtual(access: Access): void {
    const defs = access.operands.filter(({ isDef }) => isDef);
    const isTuple = access.virtual?.bank.members !== undefined;
    const keepsRest = (def: RegisterOperand): boolean =>
      def.subRegister !== '' && !def.isUndef && (isTuple || this.viewOf(def).clearsRest !== true);
    // This refuses an unknown part now, and not when the result is written.
    for (const operand of access.operands) this.viewOf(operand);
    const reads =
      access.operands.some(({ isDef, isUndef }) => !isDef && !isUndef) || (defs.length > 0 && defs.every(keepsRest));
    if (reads) access.read = this.virtualValue(access.operands[0].virtual);
    if (defs.length > 0) access.written = this.virtualValue(defs[0].virtual);
  }

  private resolveUses(access: Access, register: Register): void {
    for (const use of access.operands.filter(({ isDef, isUndef }) => !isDef && !isUndef)) {
      const virtual = this.forwarding.virtuals.get(use);
      const contents = this.contents.get(register);
      const { from, to } = this.extentOf(use);
      if (virtual !== undefined) access.read = this.virtualValue(virtual);
      else if (contents === undefined || from < contents.from || to > contents.to) {
        throw new Refusal(`it reads \`${use.physical}\`, which no one instruction wrote`);
      } else {
        access.read = contents.value;
        this.values[contents.value].size = Math.max(this.values[contents.value].size, to);
      }
    }
  }

  private resolveDefs(step: Step, access: Access, register: Register, hasEarly: boolean): void {
    const defs = access.operands.filter(({ isDef }) => isDef);
    if (defs.length === 0) return;
    this.contents.delete(register);
    const virtual = this.forwarding.virtuals.get(defs[0]);
    const { size: least } = this.registers.file.viewOfSize(register.bank, 1);
    if (virtual !== undefined) access.written = this.virtualValue(virtual);
    else if (this.forwarding.unread.has(defs[0])) {
      // An unread early def may take a clobbered register, so beside one the register is held by a value.
      if (hasEarly) access.written = this.addValue(register.name, register.bank, least);
      else if (step.kind !== 'entry') step.clobbers.push(register);
    } else {
      const extents = defs.map((def) => this.extentOf(def));
      const [from, to] = [Math.min(...extents.map((one) => one.from)), Math.max(...extents.map((one) => one.to))];
      const leaves = this.forwarding.leaving.has(defs[0]);
      const value = leaves ? this.carriedValue(register) : this.addValue(register.name, register.bank, least);
      this.values[value].size = Math.max(this.values[value].size, to);
      const clearsRest = defs.some((def) => this.viewOf(def).clearsRest);
      this.contents.set(register, { value, from, to: clearsRest ? Infinity : to });
      access.written = value;
    }
  }

  private extentOf(operand: RegisterOperand): { from: number; to: number } {
    const { offset = 0, size } = this.viewOf(operand);
    return { from: offset, to: offset + size };
  }

  private virtualValue(virtual: number): ValueId {
    let value = this.virtualValues.get(virtual);
    if (value !== undefined) return value;
    const { bank, view } = this.classOf(virtual);
    this.virtualValues.set(virtual, (value = this.addValue(`v${virtual}`, bank, view.size)));
    return value;
  }

  private carriedValue(register: Register): ValueId {
    let value = this.carried.get(register);
    if (value === undefined) this.carried.set(register, (value = this.addValue(register.name, register.bank, 1)));
    return value;
  }

  private addValue(stem: string, bank: Bank, size: number): ValueId {
    const name = /^v\d/.test(stem) ? stem : `${stem}_${this.values.length}`;
    return this.values.push({ name, bank, size, defCount: 0, maker: undefined }) - 1;
  }
}

/** Stands for the caller, who wrote the registers that are live at the entry. */
function entryInstruction(liveIns: readonly string[]): Instruction {
  const flags = { isDef: true, isImplicit: true, isUndef: false, isEarly: false, isDead: false };
  const operands = liveIns.map((physical) => ({
    virtual: NONE,
    physical,
    subRegister: '',
    tie: '',
    text: '',
    ...flags,
  }));
  return { flags: '', opcode: 'entry', operands, resultCount: 0, notes: [], memory: '' };
}

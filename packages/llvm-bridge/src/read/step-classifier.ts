import { InstructionTrait, NONE } from '@placement/contracts';
import { Refusal } from '../errors.js';
import { type FunctionText, numberIn } from '../mir/function-text.js';
import { type Instruction, isRegisterOperand, type RegisterOperand } from '../mir/instruction.js';
import type { Bank, TargetFacts } from '../targets/facts.js';
import type { FunctionMachine } from './function-machine.js';
import type { Access, Step, Value } from './plan.js';
import type { StepReader } from './step-reader.js';
import { ASM_GOTO } from './stretches.js';

/** Finds what an allocator may do with each step: drop it as a copy, repeat it, fold into it or commute it. */
export class StepClassifier {
  private readonly facts: TargetFacts;
  private readonly values: readonly Value[];
  private readonly unchangingObjects: Set<string>;
  /** By bank, the size of its widest value. */
  private readonly widest = new Map<Bank, number>();

  /** The reader has read the whole function. */
  constructor(
    private readonly registers: FunctionMachine,
    private readonly reader: StepReader,
    text: FunctionText,
  ) {
    this.facts = registers.file.facts;
    this.values = reader.values;
    // A tail call may store its arguments over those that came, though they are marked as immutable.
    const incoming = text.frameField('hasTailCall') === 'true' ? [] : text.entries('fixedStack');
    const unchanging = incoming.filter((entry) => /isImmutable:\s+true/.test(entry));
    this.unchangingObjects = new Set(unchanging.map((entry) => `%fixed-stack.${numberIn(entry, 'id')}`));
    for (const { bank, size } of this.values) {
      const unit = registers.file.register(bank.registers[0]).members[0].bank;
      this.widest.set(
        unit,
        Math.max(this.widest.get(unit) ?? 0, Math.min(size, registers.file.viewOfSize(unit, size).size)),
      );
    }
  }

  classify(step: Step): void {
    if (step.kind === 'terminator') this.checkTerminator(step);
    if (step.kind !== 'plain') return;
    const [instruction] = step.instructions;
    if (step.mask !== '') this.applyMask(step);
    if (instruction.opcode === 'KILL' && step.accesses.some(({ virtual }) => virtual !== undefined)) {
      throw new Refusal('it has a `KILL` of a virtual register');
    }
    step.kind = this.codelessKind(step, instruction) ?? 'plain';
    if (step.kind !== 'plain') return;
    if (this.isRepeatable(step, instruction)) this.values[step.accesses[0].written].maker = step;
    else this.findFolds(step, instruction);
    if (this.commutes(step, instruction)) step.traits |= InstructionTrait.Commutes;
  }

  private checkTerminator({ instructions, accesses }: Step): void {
    if (instructions.at(0)?.opcode === ASM_GOTO || accesses.every(({ written }) => written === NONE)) return;
    throw new Refusal(`its branch \`${instructions[0].opcode}\` defines a register`);
  }

  private applyMask(step: Step): void {
    const { facts, registers } = this;
    if (facts.usualMasks.includes(step.mask)) return void (step.traits |= InstructionTrait.Call);
    const kept = registers.file.keptUnder(step.mask);
    if (!kept[facts.basePointer] && !registers.isFree(registers.file.register(facts.basePointer))) {
      throw new Refusal('a call overwrites its base pointer, and llc cannot read such a function back', true);
    }
    for (const [bank, size] of this.widest) {
      for (const register of bank.registers.map((name) => registers.file.register(name))) {
        const isLost = registers.isFree(register) && (kept[register.name] ?? 0) < size;
        if (isLost && !step.clobbers.includes(register)) step.clobbers.push(register);
      }
    }
  }

  private codelessKind({ accesses }: Step, { opcode, operands }: Instruction): Step['kind'] | undefined {
    const [to, from] = [accesses.at(0), accesses.at(1)];
    if (to === undefined || to.operands[0] !== operands[0] || to.written === NONE || to.read !== NONE) return undefined;
    if (opcode === 'IMPLICIT_DEF' && operands.length === 1) return 'undefined';
    const isCopy = opcode === 'COPY' && operands.length === 2;
    if (from === undefined || !(isCopy || (opcode === 'SUBREG_TO_REG' && operands.length === 4))) return undefined;
    if (from.read === NONE) return isCopy ? 'undefined' : undefined;
    const [destination, source] = [this.values[to.written], this.values[from.read]];
    const isWhole = ({ operands: [operand], virtual }: Access): boolean =>
      virtual?.bank.members === undefined ? !this.reader.viewOf(operand).offset : operand.subRegister === '';
    if (destination.bank !== source.bank || !isWhole(to) || !isWhole(from)) return undefined;
    return destination.size === source.size ? 'copy' : 'resize';
  }

  private isRepeatable({ accesses, clobbers }: Step, { opcode, operands, notes, memory }: Instruction): boolean {
    const { facts } = this;
    const only = accesses.at(0);
    if (only?.virtual === undefined || accesses.length > 1 || clobbers.length > 0 || only.isEarly) return false;
    if (only.read !== NONE || only.written === NONE || this.values[only.written].defCount > 1) return false;
    // An integer's narrower class comes from its uses. In other banks it may be the opcode's own.
    if (only.virtual.bank !== facts.banks[0] && this.registers.isRestricted(only.virtual)) return false;
    if (
      only.virtual.bank.members !== undefined ||
      (only.operands[0].subRegister !== '' && this.reader.viewOf(only.operands[0]).offset)
    )
      return false;
    const isSteady = ({ physical, isDef, isDead }: RegisterOperand): boolean =>
      physical === '' || (isDef ? isDead && physical === facts.flags?.register : facts.constants.includes(physical));
    if (!operands.filter(isRegisterOperand).every(isSteady)) return false;
    if (notes.some((note) => !note.startsWith('debug-location'))) return false;
    if (facts.repeatable.test(opcode)) return true;
    const source =
      /^\((?:dereferenceable |invariant )*load \([^()]*\) from ([\w%.-]+)(?:, align \d+)?\)$/.exec(memory)?.[1] ?? '';
    return (
      facts.loads.test(opcode) && (source === 'got' || source === 'constant-pool' || this.unchangingObjects.has(source))
    );
  }

  private findFolds({ accesses }: Step, { opcode, operands }: Instruction): void {
    for (const fold of this.registers.file.foldsOf(opcode)) {
      const access = accesses.find((one) => one.operands[0] === operands[fold.operands[0]]);
      if (access?.virtual === undefined || access.operands.length !== fold.operands.length) continue;
      const [first] = access.operands;
      const { offset = 0, size } = this.reader.viewOf(first);
      const isAlike = (operand: RegisterOperand, at: number): boolean =>
        operand === operands[fold.operands[at]] && operand.subRegister === first.subRegister && !operand.isUndef;
      // A store leaves the rest of the slot alone, where a register's upper half would be cleared.
      if (offset === 0 && access.operands.every(isAlike) && (!first.isDef || size === access.virtual.view.size))
        access.fold = fold;
    }
  }

  private commutes({ accesses }: Step, { opcode, operands }: Instruction): boolean {
    if (this.facts.commutes?.test(opcode) !== true) return false;
    const inputs = accesses.filter(({ read }) => read !== NONE);
    const isPlain = (access: Access, at: number): boolean =>
      access.virtual !== undefined &&
      access.operands.at(-1) === operands[at + 1] &&
      access.operands.every((operand) => {
        const view = this.reader.viewOf(operand);
        if (!operand.isDef) return operand === operands[at + 1] && !operand.isUndef && !view.offset;
        return operand.subRegister === '' || view.clearsRest === true;
      });
    return inputs.length === 2 && inputs.every(isPlain);
  }
}

import {
  type Allocation,
  type InstructionId,
  InstructionTrait,
  isRegister,
  type Location,
  NONE,
  type VariableLocations,
} from '@placement/contracts';
import { type OperandId, type Problem, type RegisterId, Role, type ValueId } from '@placement/contracts';
import {
  type CodePrinter,
  type ModuleAssembly,
  printBody,
  type SelectedCode,
  stackMapEntry,
  Trace,
  withDebugNotes,
} from '@placement/lowering';
import type { Access, Argument, Code, FrameAddress, Register, Sequence, Step, View } from '../code.js';
import { getMachine, REGISTER_COUNT, V0 } from '../machine.js';
import { Frame } from './frame.js';
import { Listing, type PrintedAccess } from './listing.js';
import { spell } from './spelling.js';

export function printFunction(
  assembly: ModuleAssembly,
  selected: SelectedCode<Code>,
  allocation: Allocation,
  locations?: VariableLocations,
): string {
  const listing = new Listing(selected.isOptimised);
  const frame = new Frame(selected, allocation, assembly.module.source);
  frame.printPrologue(listing);
  const printer = new Printer(selected.problem, allocation, frame, listing);
  const trace = selected.variables && new Trace(listing);
  const tables = printBody(assembly, selected, allocation, printer, trace);
  const { earlyWrites } = printer;
  const notes = { machine: getMachine(), allocation, locations, frame, trace, earlyWrites, lines: listing.finish() };
  const lines = withDebugNotes(assembly, selected, notes);
  const printed = tables.map(({ label, targets }) => {
    const entries = targets.map((target) => `\t.long ${target}-${label}\n`);
    return `${assembly.enterTableSection(selected.definition, false)}\t.balign 4\n${label}:\n${entries.join('')}`;
  });
  return assembly.wrapFunction(selected.definition, lines) + printed.join('');
}

class Printer implements CodePrinter<Code> {
  /** The steps that an earlier access has taken over, which a debugger must know of. */
  readonly earlyWrites: { register: RegisterId; line: number; until: number }[] = [];
  /** The next operand of the instruction in hand. */
  private operand: OperandId = 0;
  /** Where the instruction in hand is a remat, the register that takes the place of its one operand. */
  private rematTarget: RegisterId = NONE;
  /** By register: the access that has it for a base, if nothing has named it since. */
  private readonly accessesThrough = new Array<PrintedAccess | undefined>(REGISTER_COUNT).fill(undefined);

  constructor(
    private readonly problem: Problem,
    private readonly allocation: Allocation,
    private readonly frame: Frame,
    private readonly listing: Listing,
  ) {}

  printLabel(label: string): void {
    this.listing.label(label);
  }

  printJump(label: string): void {
    this.listing.add(`b ${label}`);
  }

  printInstruction(code: Code, instruction: InstructionId): void {
    this.operand = this.problem.firstOperand(instruction);
    this.print(code);
    const hasUnnamedOperands = this.operand < this.problem.endOperand(instruction);
    if (hasUnnamedOperands || this.problem.instructionIs(instruction, InstructionTrait.Call))
      this.listing.endStraightRun();
  }

  printRemat(code: Code, to: RegisterId): void {
    this.rematTarget = to;
    this.print(code);
    this.rematTarget = NONE;
  }

  printStackMap(slots: readonly Location[]): void {
    this.listing.add(stackMapEntry(slots.map((slot) => this.frame.offsetOfSlot(slot))));
  }

  printBranch(code: Code, instruction: InstructionId, when: boolean, label: string): void {
    if (code.kind !== 'branch') throw new TypeError(`\`${code.mnemonic}\` is no conditional branch`);
    this.operand = this.problem.firstOperand(instruction);
    const tested = code.arguments.length === 0 ? '' : `${this.spellAll(code.arguments)}, `;
    this.listing.branch(when ? code.mnemonic : code.opposite, when ? code.opposite : code.mnemonic, tested, label);
  }

  printMove(to: Location, from: Location, value: ValueId): void {
    const { listing, frame } = this;
    const size = this.problem.sizeOf(value);
    const register = isRegister(to) ? to : from;
    const view = wholeView(register, size);
    this.accessesThrough[register] = undefined;
    if (isRegister(from)) this.accessesThrough[from] = undefined;
    if (!isRegister(to) || !isRegister(from)) {
      const offset = frame.offsetOfSlot(isRegister(to) ? from : to);
      listing.access(isRegister(to) ? 'ldr' : 'str', spell(register, view), frame.base, offset, size, true);
    } else if (view === 'q') {
      listing.add(`mov ${spell(to, 'v16')}, ${spell(from, 'v16')}`);
    } else {
      listing.add(`${view === 'x' ? 'mov' : 'fmov'} ${spell(to, view)}, ${spell(from, view)}`);
    }
  }

  private print(code: Code): void {
    switch (code.kind) {
      case 'access':
        return this.printAccess(code);
      case 'sequence':
        return this.printSequence(code);
      case 'step':
        return this.printStep(code);
      case 'frameAddress':
        return this.printFrameAddress(code);
      default: {
        const text = code.arguments.length === 0 ? code.mnemonic : `${code.mnemonic} ${this.spellAll(code.arguments)}`;
        if (code.kind === 'exit') this.frame.printExit(this.listing, text);
        else this.listing.add(text);
      }
    }
  }

  private nextRegister(): RegisterId {
    const register = this.rematTarget === NONE ? this.allocation.locationOf(this.operand++) : this.rematTarget;
    this.accessesThrough[register] = undefined;
    return register;
  }

  private spellNext(argument: Argument): string {
    return typeof argument === 'string' ? argument : spellArgument(this.nextRegister(), argument);
  }

  private spellAll(operands: readonly Argument[]): string {
    let text = this.spellNext(operands[0]);
    for (let index = 1; index < operands.length; index++) text += `, ${this.spellNext(operands[index])}`;
    return text;
  }

  private printAccess({ mnemonic, data, memory, size, mayPair }: Access): void {
    const { listing, frame } = this;
    const { base, object, offset, index, modifier } = memory;
    const spelt = this.spellNext(data);
    if (base === undefined) {
      if (object === NONE) listing.access(mnemonic, spelt, 'sp', offset, size, mayPair);
      else listing.access(mnemonic, spelt, frame.base, frame.offsetOfObject(object) + offset, size, mayPair);
      return;
    }
    const register = this.nextRegister();
    const from = spell(register, 'x');
    if (index === undefined && modifier === '') {
      this.accessesThrough[register] = listing.access(mnemonic, spelt, from, offset, size, mayPair);
    } else {
      const indexed = index === undefined ? from : `${from}, ${this.spellNext(index)}`;
      listing.add(`${mnemonic} ${spelt}, [${indexed}${modifier && `, ${modifier}`}]`);
    }
  }

  /** A pointer that stays in its register is stepped by the access that last went through it. */
  private printStep({ amount }: Step): void {
    const access = this.accessesThrough[this.allocation.locationOf(this.operand)];
    const to = this.nextRegister();
    const from = this.nextRegister();
    if (to === from && access !== undefined && this.listing.stepBase(access, amount)) {
      this.earlyWrites.push({ register: to, line: access.line, until: this.listing.lineCount });
      return;
    }
    this.listing.addOffset(spell(to, 'x'), spell(from, 'x'), amount);
  }

  private printSequence({ operands, lines }: Sequence): void {
    const registers = new Array<RegisterId>(operands.length);
    for (let index = 0; index < operands.length; index++) registers[index] = this.nextRegister();
    for (let index = 0; index < lines.length; index++) {
      const line = lines[index];
      let text = line[0];
      for (let at = 1; at < line.length; at++) {
        const part = line[at];
        text += at === 1 ? ' ' : ', ';
        text += typeof part === 'string' ? part : spellArgument(registers[positionAmong(operands, part)], part);
      }
      this.listing.add(text);
    }
  }

  private printFrameAddress({ object, offset }: FrameAddress): void {
    const { listing, frame } = this;
    const target = spell(this.nextRegister(), 'x');
    if (object === NONE) listing.addOffset(target, 'sp', frame.outgoingSize + offset);
    else listing.addOffset(target, frame.base, frame.offsetOfObject(object) + offset);
  }
}

function positionAmong(operands: readonly Register[], { value, role }: Register): number {
  return operands.findIndex((one) => one.value === value && (one.role === Role.Use) === (role === Role.Use));
}

function spellArgument(register: RegisterId, argument: Register): string {
  const name = spell(register, argument.view);
  return 'isPointer' in argument ? `[${name}]` : name;
}

function wholeView(register: RegisterId, size: number): View {
  if (register < V0) return 'x';
  if (size === 16) return 'q';
  return size === 8 ? 'd' : 's';
}

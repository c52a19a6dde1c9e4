/** The prologue and the epilogues run on the interpreter too, with a real stack pointer and memory that remembers. */
import { Constraint, isSlot, NONE, type RegisterId } from '@placement/contracts';
import { Base, Kind } from '../argument.js';
import { Access, Meaning } from '../opcode.js';
import { findPrologue, type Stretch } from './bare-code.js';
import type { Epilogue } from './body.js';
import { Interpreter, mix } from './interpreter.js';
import { isInert } from './lockstep.js';
import { keepsConstraints } from './places.js';
import { type CheckSubject, FinishedCodeError, isPreserved, nameRegister } from './subject.js';

/** What the prologue has stored. Like each offset here, `offset` counts from the canonical frame address. */
export interface Save {
  readonly offset: number;
  readonly size: number;
  readonly low: number;
  readonly high: number;
}

/** The upper half of the canonical frame address. The lower is zero. */
const FRAME_ADDRESS = 0x5a17;

class FrameRun extends Interpreter {
  /** The strictest alignment that an address was rounded down to, and how many bytes that took on this run. */
  roundedTo = 0;
  roundedBy = 0;
  /** The lowest byte that is touched, and how much more than on this run the rounding since then may take. */
  private touched: number;
  private unprobedRounding = 0;
  private line = 0;

  /** An epilogue has what `before` left, but in the registers that the body has `changed`. */
  constructor(
    private readonly subject: CheckSubject,
    readonly saves: Save[],
    private readonly before?: FrameRun,
    private readonly changed: readonly RegisterId[] = [],
  ) {
    super(subject.instructionSet);
    this.touched = -returnAddressSize(subject);
  }

  runLines(start: number, end: number): void {
    const { lines } = this.subject.finished;
    for (this.line = start; this.line < end; this.line++) {
      const { opcode, args } = lines[this.line];
      if (isInert(opcode)) continue;
      if (opcode.meaning >= Meaning.Jump)
        throw this.fault('control may not arrive or leave within the code of the frame');
      if (opcode.meaning === Meaning.Computes) {
        const stores = args.some(
          ({ kind }, at) => kind === Kind.Memory && opcode.parameters[at].access >= Access.Writes,
        );
        if (stores) throw this.fault('it writes memory in a way that its row does not explain');
      }
      if (!keepsConstraints(lines[this.line])) throw this.fault('it breaks a tie or a fixed register of its row');
      if (opcode.probes) this.requireProbed(this.offsetIn(this.set.stackPointer), 0);
      this.run(lines[this.line]);
      if (!opcode.probes) continue;
      this.touched = this.offsetIn(this.set.stackPointer);
      this.unprobedRounding = 0;
    }
  }

  /** No guard page may fit between the offset and what has been touched. */
  requireProbed(offset: number, rounding = this.unprobedRounding): void {
    const { guardSize } = this.set;
    if (guardSize === undefined || this.touched - offset + rounding < guardSize) return;
    throw this.fault(`the stack has grown by ${guardSize} bytes or more with no probe`);
  }

  offsetIn(register: RegisterId): number {
    this.read(register);
    return this.offset();
  }

  protected override initial(register: RegisterId): void {
    const { before, set } = this;
    if (before === undefined) {
      if (register !== set.stackPointer) return super.initial(register);
      this.low = -returnAddressSize(this.subject) | 0;
      this.high = FRAME_ADDRESS + (this.low >> 31);
    } else if (this.changed.includes(register) || !isPreserved(this.subject, register)) {
      this.scramble(mix(FRAME_ADDRESS, register));
    } else {
      before.read(register);
      this.low = before.low;
      this.high = before.high;
    }
  }

  protected override load(size: number): void {
    const offset = this.offset();
    const { saves } = this;
    for (let index = 0; index < saves.length; index++) {
      if (saves[index].offset !== offset || saves[index].size !== size) continue;
      this.requireSafe(offset);
      this.low = saves[index].low;
      this.high = saves[index].high;
      return;
    }
    this.scramble(mix(offset, size));
  }

  protected override store(size: number, low: number, high: number): void {
    const offset = this.offset();
    if (this.before !== undefined) throw this.fault('an epilogue may not write memory');
    this.requireSafe(offset);
    this.requireProbed(offset + size);
    this.touched = Math.min(this.touched, offset);
    this.saves.push({ offset, size, low, high });
  }

  protected override mask(low: number, high: number): void {
    this.roundedTo = Math.max(this.roundedTo, -low);
    this.roundedBy += this.low & ~low;
    this.unprobedRounding += -low - Math.min(8, -low) - (this.low & ~low);
    super.mask(low, high);
  }

  private offset(): number {
    const high = this.high - FRAME_ADDRESS;
    return high === this.low >> 31 ? this.low : high * 2 ** 32 + (this.low >>> 0);
  }

  private requireSafe(offset: number): void {
    const depth = this.offsetIn(this.set.stackPointer) - offset;
    if (depth > redZoneOf(this.subject)) throw this.fault('it reaches below the stack pointer, beyond any red zone');
  }

  private fault(reason: string): FinishedCodeError {
    return new FinishedCodeError(this.subject, this.line, reason);
  }
}

export function returnAddressSize({ instructionSet }: CheckSubject): number {
  return instructionSet.link === NONE ? 8 : 0;
}

export function redZoneOf({ instructionSet, mayUseRedZone, selected }: CheckSubject): number {
  return mayUseRedZone && !selected.frame.forbidsRedZone ? instructionSet.redZone : 0;
}

export class FrameCode {
  readonly prologue: FrameRun;
  private readonly entry: FrameRun;
  private readonly stretch: Stretch;

  constructor(private readonly subject: CheckSubject) {
    this.entry = new FrameRun(subject, []);
    this.prologue = new FrameRun(subject, []);
    this.stretch = findPrologue(subject);
    this.prologue.runLines(this.stretch.start, this.stretch.end);
  }

  /** It must leave the frame's base where the frame says, and the parameters where they came. */
  checkPrologue(): void {
    const { subject, prologue } = this;
    const { machine, finished, instructionSet, selected } = subject;
    const { base, depth } = finished.frame;
    if (prologue.offsetIn(base) !== -depth || (base === instructionSet.stackPointer && prologue.roundedTo > 0)) {
      const reason = `the prologue does not leave ${nameRegister(subject, base)} ${depth} bytes below the frame's top`;
      throw new FinishedCodeError(subject, this.stretch.end, reason);
    }
    prologue.requireProbed(prologue.offsetIn(instructionSet.stackPointer));
    const { problem } = selected;
    for (let index = 0; index < prologue.writtenCount; index++) {
      const register = prologue.written[index];
      if (register >= machine.registers.length || !machine.registers[register].allocatable) continue;
      if (finished.latePrologues.length > 0) {
        const reason = `the prologue is late, and overwrites ${nameRegister(subject, register)}`;
        throw new FinishedCodeError(subject, this.stretch.end, reason);
      }
      for (let at = 0; at < problem.endInstruction(0) && selected.lines[at] === undefined; at++) {
        for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
          if (problem.constraintOf(operand) !== Constraint.Fixed || problem.detailOf(operand) !== register) continue;
          const reason = `the prologue overwrites the parameter in ${nameRegister(subject, register)}`;
          throw new FinishedCodeError(subject, finished.bodyStart, reason);
        }
      }
    }
  }

  /** `changed` has each register that the body may write. */
  checkEpilogues(epilogues: readonly Epilogue[], changed: readonly RegisterId[]): void {
    const { subject, prologue } = this;
    const run = new FrameRun(subject, prologue.saves, prologue, changed);
    for (let index = 0; index < epilogues.length; index++) {
      const epilogue = epilogues[index];
      run.reset();
      run.runLines(epilogue.start, epilogue.end);
      this.requireRestored(run, changed, changed.length, epilogue.end);
      this.requireRestored(run, prologue.written, prologue.writtenCount, epilogue.end);
      this.requireRestored(run, run.written, run.writtenCount, epilogue.end);
      this.requireCargoKept(run, epilogue);
    }
    for (let index = 0; index < changed.length && epilogues.length > 0; index++) this.requireSavedWhole(changed[index]);
  }

  /** The interpreter follows only the low 8 bytes of a register. */
  private requireSavedWhole(register: RegisterId): void {
    const { subject, entry } = this;
    const { registers } = subject.machine;
    if (!isPreserved(subject, register) || register >= registers.length || registers[register].savedSize <= 8) return;
    entry.read(register);
    const { savedSize } = registers[register];
    if (this.prologue.saves.some(({ size, low }) => low === entry.low && size >= savedSize)) return;
    const reason = `the prologue does not save all ${savedSize} bytes of ${nameRegister(subject, register)}`;
    throw new FinishedCodeError(subject, this.stretch.end, reason);
  }

  private requireRestored(run: FrameRun, registers: readonly RegisterId[], count: number, line: number): void {
    const { subject } = this;
    for (let index = 0; index < count; index++) {
      if (!isPreserved(subject, registers[index]) || run.agreesWith(this.entry, registers[index])) continue;
      throw new FinishedCodeError(subject, line, `${nameRegister(subject, registers[index])} is not as it came`);
    }
  }

  /** The results, or a tail call's arguments and address, are in the exit's operands and in what its lines load. */
  private requireCargoKept(run: FrameRun, { end, at }: Epilogue): void {
    const { subject } = this;
    const { problem, lines } = subject.selected;
    const requireKept = (register: RegisterId): void => {
      const index = run.written.indexOf(register);
      if (index === NONE || index >= run.writtenCount || register === subject.instructionSet.link) return;
      const reason = `the epilogue overwrites ${nameRegister(subject, register)}, which this needs`;
      throw new FinishedCodeError(subject, end, reason);
    };
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      const location = subject.allocation.locationOf(operand);
      requireKept(isSlot(location) ? subject.finished.frame.base : location);
    }
    for (let line = lines[at]; line !== undefined; line = line.next) {
      if (line.args.length > 0 && line.args[0].kind === Kind.Register) requireKept(line.args[0].id);
      if (line.next === undefined && line.args.at(0)?.base === Base.FrameObject)
        requireKept(subject.finished.frame.base);
    }
  }
}

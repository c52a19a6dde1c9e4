/**
 * Reads the finished lines beside the steps of the Allocation. Most lines are just their step, and then both sides
 * stay alike with nothing worked out. At any other line the two *part*: each runs on an interpreter of its own, their
 * effects must be the same in the same order, and they meet again once their registers agree.
 *
 *     steps                 finished lines
 *     ldr x1, [x0]          ldr x1, [x0], #8      they part, and x0 is ahead
 *     mul x2, x1, x1        mul x2, x1, x1        the same effect
 *     add x0, x0, #8                              they meet
 */
import { type InstructionId, isSlot, type Location, NONE, type RegisterId } from '@placement/contracts';
import { Kind, Stepping } from '../argument.js';
import { Line } from '../line.js';
import { Access, DROPPED, family, Flags, LABEL, Meaning, type Opcode, opcode } from '../opcode.js';
import { reads, STACK_MAP, UNWINDS, writes } from '../opcode.js';
import { flagsNamed, Interpreter } from './interpreter.js';
import { keepsConstraints, Places } from './places.js';
import { type CheckSubject, FinishedCodeError, nameRegister, quote } from './subject.js';

/** What the flags hold on each side where nothing may read them, and on both after a line that they share. */
enum KnownFlags {
  ExpectedUnset,
  ActualUnset,
  Shared,
}

/** An edit as a line, by its size. */
const editRow = family((size: number) => {
  const view = { names: [], size };
  return opcode('edit', [writes(view), reads(view)], { meaning: Meaning.Move });
});

export class Lockstep {
  readonly places: Places;
  /** The next finished line that does something, and its index. Past the last line it is `end`. */
  next: Line;
  cursor: number;
  hasParted = false;
  /** The registers that the body writes with no value in them, which the Allocation's clobbered set may lack. */
  readonly otherWrites: RegisterId[] = [];
  private readonly end = new Line(DROPPED, []);
  private readonly lines: readonly Line[];
  private readonly expected: Interpreter;
  private readonly actual: Interpreter;
  /** How many effects of the two sides have been compared. */
  private compared = 0;
  /** Whether the latest finished line is a pair, whose two accesses stand for steps in either order. */
  private mayBeReversed = false;

  constructor(private readonly subject: CheckSubject) {
    this.places = new Places(subject);
    this.lines = subject.finished.lines;
    this.expected = new Interpreter(subject.instructionSet);
    this.actual = new Interpreter(subject.instructionSet);
    this.cursor = subject.finished.bodyStart - 1;
    this.next = this.end;
    this.advance();
  }

  get isAtEnd(): boolean {
    return this.next === this.end;
  }

  fault(reason: string, line = this.cursor): FinishedCodeError {
    return new FinishedCodeError(this.subject, line, reason);
  }

  advance(): void {
    const { lines } = this;
    let cursor = this.cursor + 1;
    while (cursor < lines.length && isInert(lines[cursor].opcode)) cursor++;
    this.cursor = cursor;
    this.next = cursor < lines.length ? lines[cursor] : this.end;
  }

  forgetFlags(): void {
    this.expected.flags = KnownFlags.ExpectedUnset;
    this.actual.flags = KnownFlags.ActualUnset;
  }

  followEdit(to: Location, from: Location, size: number): void {
    const { places, next } = this;
    const isPlain = places.isMove(next, to, from, size);
    if (isPlain && !this.hasParted && next.opcode.flags === Flags.Kept) return this.advance();
    const edit = new Line(editRow(size), [places.argumentAt(to), places.argumentAt(from)]);
    if (isSlot(to) || isSlot(from)) this.interpret(edit, true);
    // Between registers more than the value may be moved. The interpreter would not notice a half that is lost.
    else if (isPlain && next.opcode.flags === Flags.Kept) this.interpret(next, true);
    else if (size <= 8) this.interpret(edit, true);
    else throw this.fault(`it should do ${this.describe(edit)}`);
    this.tryToMeet(true);
  }

  /** A selected line that goes on to the next one. `at` is `NONE` for a def that an edit repeats. */
  followLine(line: Line, row: Opcode, at: InstructionId): void {
    const { next, expected } = this;
    if (row.flags & Flags.Read) this.requireFlags();
    this.noteLiteralWrites(line);
    if (!this.hasParted && next.opcode.formOf === row && this.places.match(line.args, next.args)) {
      if (row.flags & Flags.Written) {
        expected.flags = this.actual.flags = line.flagsKey === NONE ? KnownFlags.Shared : flagsNamed(line.flagsKey);
      }
      if (next.opcode.flags !== row.flags) this.actual.flags = KnownFlags.ActualUnset;
      this.advance();
    } else if (next.origin !== at && onlyNamesFlags(line)) {
      // It was dropped, which is right if whatever reads the flags finds this name there.
      expected.flags = flagsNamed(line.flagsKey);
    } else {
      this.interpret(this.resolve(line, row), at === NONE || next.origin === at);
      if (row.meaning === Meaning.Call) this.meet();
      else this.tryToMeet(line.next === undefined);
    }
    if (row.meaning === Meaning.Call) this.forgetFlags();
  }

  /** Before control leaves by the selected line, whose finished one is in hand or ends the epilogue that is. */
  leaveBy(line: Line): void {
    if (line.opcode.flags & Flags.Read) this.requireFlags();
    if (!this.hasParted) return;
    for (const { kind, id } of line.args) if (kind === Kind.Register) this.requireAgreement(id);
    this.meet();
  }

  /** Both sides must be alike here, but for scratch registers. */
  meet(): void {
    if (!this.hasParted) return;
    const register = this.findDisagreement(true);
    if (register !== NONE) this.requireAgreement(register);
    if (!this.tryToMeet(true)) throw this.fault('an access to memory has been made too early');
  }

  /** An instruction may read or write a fixed or a clobbered register with no line that names it. */
  requireUnnamed(at: InstructionId): void {
    if (!this.hasParted) return;
    const { problem } = this.subject.selected;
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      const register = problem.fixedRegisterOf(at, operand);
      if (register !== NONE) this.requireAgreement(register);
    }
    for (let index = 0; index < problem.clobberCount(at); index++) this.requireAgreement(problem.clobberOf(at, index));
  }

  resolve(line: Line, row: Opcode): Line {
    const args = line.args.slice();
    for (let index = 0; index < args.length; index++) args[index] = this.places.resolve(args[index]);
    return line.restated(row, args);
  }

  private describe(step: Line): string {
    const { subject } = this;
    const size = step.opcode.parameters.at(0)?.view.size ?? 0;
    if (step.opcode !== editRow(size)) return `the work of ${quote(subject, step)}`;
    const [to, from] = step.args.map((place) =>
      place.kind === Kind.Register
        ? nameRegister(subject, place.id)
        : `\`${subject.instructionSet.spellMemory(place)}\``,
    );
    return `the edit that moves ${size} bytes from ${from} to ${to}`;
  }

  private requireFlags(): void {
    if (this.expected.flags === this.actual.flags) return;
    if (this.expected.flags === KnownFlags.ExpectedUnset) throw this.fault('it reads flags that its block has not set');
    throw this.fault('it reads the flags, but they are not those of the instruction that should have set them');
  }

  private requireAgreement(register: RegisterId): void {
    if (this.expected.agreesWith(this.actual, register)) return;
    throw this.fault(`here ${nameRegister(this.subject, register)} does not hold what the Allocation has in it`);
  }

  private noteLiteralWrites({ opcode: { parameters, meaning }, args }: Line): void {
    for (let index = 0; index < args.length; index++) {
      const { kind, id, stepping } = args[index];
      const isWritten =
        kind === Kind.Register ? parameters[index].access >= Access.Writes : stepping !== Stepping.Never;
      if (!isWritten) continue;
      this.noteWrite(id);
      const { stackPointer, guardSize } = this.subject.instructionSet;
      const mayLower = meaning === Meaning.Subtract || meaning === Meaning.Address || meaning === Meaning.And;
      if (id === stackPointer && mayLower && guardSize !== undefined) {
        throw this.fault('it lowers the stack pointer with no probe');
      }
    }
  }

  private noteWrite(register: RegisterId): void {
    if (!this.otherWrites.includes(register)) this.otherWrites.push(register);
  }

  /** Runs the step, and then finished lines until they have done as much. `hasLine` says that the next is the step's. */
  private interpret(step: Line, hasLine: boolean): void {
    const { expected, actual } = this;
    const start = this.cursor;
    if (!this.hasParted) {
      expected.reset();
      actual.reset();
      this.compared = 0;
      this.hasParted = true;
    }
    let isOwed = hasLine && actual.effectCount === expected.effectCount;
    expected.run(step);
    for (;;) {
      if (!this.compareEffects()) throw this.fault(`it should do ${this.describe(step)}`, start);
      if (!isOwed && actual.effectCount >= expected.effectCount && this.agreesOnResults(step)) return;
      if (!isStraight(this.next.opcode)) throw this.fault(`nothing does ${this.describe(step)}`, start);
      if (!keepsConstraints(this.next)) throw this.fault('it breaks a tie or a fixed register of its row');
      actual.run(this.next);
      this.mayBeReversed =
        this.next.opcode.meaning === Meaning.LoadPair || this.next.opcode.meaning === Meaning.StorePair;
      this.advance();
      isOwed = false;
    }
  }

  private compareEffects(): boolean {
    const { expected, actual } = this;
    const { effects } = actual;
    for (; this.compared < expected.effectCount && this.compared < actual.effectCount; this.compared++) {
      const index = this.compared;
      const wanted = expected.effects[index];
      if (effects[index] === wanted) continue;
      if (!this.mayBeReversed || index !== actual.effectCount - 2 || effects[index + 1] !== wanted) return false;
      effects[index + 1] = effects[index];
    }
    return true;
  }

  private agreesOnResults({ opcode: { parameters }, args }: Line): boolean {
    for (let index = 0; index < args.length; index++) {
      if (args[index].kind !== Kind.Register || parameters[index].access < Access.Writes) continue;
      if (!this.expected.agreesWith(this.actual, args[index].id)) return false;
    }
    return true;
  }

  /** Scratch registers hold nothing from one instruction to the next. */
  private tryToMeet(isBetweenInstructions: boolean): boolean {
    const { expected, actual } = this;
    if (expected.effectCount !== actual.effectCount || this.findDisagreement(isBetweenInstructions) !== NONE)
      return false;
    for (let index = 0; index < actual.writtenCount; index++) {
      if (this.isScratch(actual.written[index])) this.noteWrite(actual.written[index]);
    }
    this.hasParted = false;
    return true;
  }

  private findDisagreement(skipsScratch: boolean): RegisterId {
    const { expected, actual } = this;
    for (let index = 0; index < expected.writtenCount + actual.writtenCount; index++) {
      const register =
        index < actual.writtenCount ? actual.written[index] : expected.written[index - actual.writtenCount];
      if (!expected.agreesWith(actual, register) && !(skipsScratch && this.isScratch(register))) return register;
    }
    return NONE;
  }

  private isScratch(register: RegisterId): boolean {
    const { machine, instructionSet, finished } = this.subject;
    if (register < machine.registers.length && machine.registers[register].allocatable) return false;
    if (register === instructionSet.stackPointer || register === finished.frame.base) return false;
    return register === instructionSet.link || !instructionSet.alsoPreserved.includes(register);
  }
}

export function isInert(row: Opcode): boolean {
  return row.meaning >= Meaning.Label && row !== LABEL && row !== STACK_MAP && row !== UNWINDS;
}

/** Whether the interpreter can run it: control neither arrives nor leaves there. */
export function isStraight({ meaning }: Opcode): boolean {
  return meaning < Meaning.Jump || meaning === Meaning.Call || meaning === Meaning.Assembly;
}

function onlyNamesFlags({ opcode: { flags, parameters }, flagsKey, isVolatile }: Line): boolean {
  if (flagsKey === NONE || flags !== Flags.Written || isVolatile) return false;
  for (let index = 0; index < parameters.length; index++) if (parameters[index].access >= Access.Writes) return false;
  return true;
}

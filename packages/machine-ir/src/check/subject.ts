import type { Allocation, Machine, RegisterId } from '@placement/contracts';
import type { FinishedFunction } from '../finished-function.js';
import type { InstructionSet } from '../instruction-set.js';
import type { Line } from '../line.js';
import type { MachineFunction } from '../machine-function.js';
import { spellLine } from '../spell.js';

/** A finished function, and all that it was made from. */
export interface CheckSubject {
  readonly machine: Machine;
  readonly instructionSet: InstructionSet;
  readonly selected: MachineFunction;
  /** Verified already. */
  readonly allocation: Allocation;
  readonly finished: FinishedFunction;
  readonly mayUseRedZone: boolean;
}

/** The last check has rejected a function: a fault of the back end, and never of its input. */
export class FinishedCodeError extends Error {
  override readonly name = 'FinishedCodeError';

  /** `line` is an index into the finished lines. A fault of the frame's layout has none. */
  constructor(
    subject: CheckSubject,
    readonly line: number | undefined,
    readonly reason: string,
  ) {
    super(`function \`${subject.selected.problem.name}\`${describePlace(subject, line)}: ${reason}`);
  }
}

function describePlace(subject: CheckSubject, line: number | undefined): string {
  const { lines } = subject.finished;
  if (line === undefined) return '';
  return line < lines.length ? `, line ${line} (${quote(subject, lines[line])})` : ', at its end';
}

export function quote({ instructionSet }: CheckSubject, line: Line): string {
  const text = spellLine(line, instructionSet, '.L');
  return `\`${text.trim().replace(/\s*\n\s*/g, '; ')}\``;
}

export function nameRegister({ machine, instructionSet }: CheckSubject, register: number): string {
  if (register === instructionSet.stackPointer) return 'the stack pointer';
  return register < machine.registers.length ? `\`${machine.registers[register].name}\`` : `register ${register}`;
}

/** Whether the caller must find the register as it left it. */
export function isPreserved({ machine, instructionSet: set }: CheckSubject, register: RegisterId): boolean {
  if (register < machine.registers.length && machine.registers[register].isCalleeSaved) return true;
  return register === set.stackPointer || register === set.link || set.alsoPreserved.includes(register);
}

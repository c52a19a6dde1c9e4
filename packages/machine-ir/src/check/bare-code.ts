/** In a function whose prologue is late: what may run before it, and the prologues themselves. */
import { type InstructionId, isSlot, NOWHERE } from '@placement/contracts';
import { areSame, Base, Kind } from '../argument.js';
import type { Line } from '../line.js';
import { Access, LABEL, Meaning, type Opcode } from '../opcode.js';
import { isInert } from './lockstep.js';
import { type CheckSubject, FinishedCodeError, isPreserved, nameRegister } from './subject.js';

/** The lines from `start` up to `end`. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** The prologue, wherever it stands. If it stands more than once, all must be the same. */
export function findPrologue(subject: CheckSubject): Stretch {
  const { lines, bodyStart, latePrologues } = subject.finished;
  if (latePrologues.length === 0) return { start: 0, end: bodyStart };
  const working = lines.slice(0, bodyStart).findIndex(({ opcode }) => !isInert(opcode));
  if (working >= 0) throw new FinishedCodeError(subject, working, 'the prologue is late, but a part of it stands here');
  const prologues = latePrologues.map((label) => {
    const start = lines.findIndex(({ opcode, args }) => opcode === LABEL && args[0].id === label) + 1;
    if (start === 0) throw new FinishedCodeError(subject, undefined, `the prologue at label ${label} is missing`);
    let end = start;
    while (end < lines.length && isOfPrologue(lines[end].opcode)) end++;
    return { start, end };
  });
  const [first] = prologues;
  for (const { start, end } of prologues) {
    const isSame = (line: Line, index: number): boolean => areAlike(line, lines[first.start + index]);
    if (end - start === first.end - first.start && lines.slice(start, end).every(isSame)) continue;
    throw new FinishedCodeError(subject, start, 'this prologue is not the same as the first');
  }
  return first;
}

export function isOfPrologue(row: Opcode): boolean {
  return row.meaning < Meaning.Jump || isInert(row);
}

function areAlike(one: Line, other: Line): boolean {
  return one.opcode === other.opcode && one.args.every((argument, index) => areSame(argument, other.args[index]));
}

/** With no frame, a line may not call, nor reach the stack, nor write a register that the caller keeps. */
export function checkBareLines(subject: CheckSubject, { start, end }: Stretch): void {
  const { instructionSet: set, finished } = subject;
  for (let at = start; at < end; at++) {
    const { opcode, args } = finished.lines[at];
    if (opcode.meaning === Meaning.Call || opcode.meaning === Meaning.Assembly) {
      throw new FinishedCodeError(subject, at, 'it needs a frame, and the prologue has not run');
    }
    for (let index = 0; index < args.length && opcode.meaning < Meaning.Label; index++) {
      const { kind, base, id } = args[index];
      if (kind !== Kind.Register && (kind !== Kind.Memory || base !== Base.Register)) continue;
      const isReturnAddress =
        id === set.link && kind === Kind.Register && opcode.parameters[index].access < Access.Writes;
      if (!isPreserved(subject, id) || isReturnAddress) continue;
      throw new FinishedCodeError(subject, at, `it names ${nameRegister(subject, id)}, and the prologue has not run`);
    }
  }
}

/** The same for what an instruction uses with no line that names it. */
export function checkBareInstruction(subject: CheckSubject, at: InstructionId, line: number): void {
  const { problem } = subject.selected;
  const locations: number[] = [];
  for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
    locations.push(subject.allocation.locationOf(operand));
  }
  for (let index = 0; index < problem.clobberCount(at); index++) locations.push(problem.clobberOf(at, index));
  if (!locations.some((location) => location !== NOWHERE && (isSlot(location) || isPreserved(subject, location))))
    return;
  throw new FinishedCodeError(subject, line, 'it needs a frame, and the prologue has not run');
}

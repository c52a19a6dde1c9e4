/**
 * An unwinder reads the call-frame directives in the order of their addresses, and the processor takes the lines in
 * another. Where the prologue is late, code with a frame and code with none alternate, and each must have its own rules.
 */
import { NONE } from '@placement/contracts';
import { LABEL, Meaning } from '../opcode.js';
import { mix, mixText } from './interpreter.js';
import { type CheckSubject, FinishedCodeError } from './subject.js';

/** The rules are followed as a hash of the directives in force, which is zero at the entry. */
export function checkFrameRules(subject: CheckSubject): void {
  const { lines, latePrologues } = subject.finished;
  const count = subject.selected.problem.blockCount + subject.selected.problem.edgeCount;
  const remembered: number[] = [];
  const framed: number[] = [];
  let rules = 0;
  let prologueRules = NONE;
  let isInPrologue = false;
  for (let at = 0; at < lines.length; at++) {
    const { opcode, args } = lines[at];
    if (opcode === LABEL || opcode.meaning === Meaning.Jump) {
      if (isInPrologue) framed.push(at, (prologueRules = rules));
      isInPrologue = opcode === LABEL && latePrologues.includes(args[0].id);
      if (opcode !== LABEL || args[0].id >= 2 * count) continue;
      if (args[0].id < count) framed.push(at, rules);
      else if (rules !== 0)
        throw new FinishedCodeError(subject, at, 'it has no frame, but the call-frame rules of one');
    } else if (opcode.meaning !== Meaning.Directive || !opcode.name.startsWith('.cfi_')) continue;
    else if (opcode.name === '.cfi_remember_state') remembered.push(rules);
    else if (opcode.name === '.cfi_restore_state') rules = remembered.pop() ?? NONE;
    else rules = args.reduce((hash, { id, offset }) => mix(mix(hash, id), offset), mixText(rules + 1, opcode.name));
  }
  for (let index = 0; index < framed.length; index += 2) {
    if (framed[index + 1] === prologueRules) continue;
    throw new FinishedCodeError(subject, framed[index], 'its call-frame rules are not those that the prologue leaves');
  }
}

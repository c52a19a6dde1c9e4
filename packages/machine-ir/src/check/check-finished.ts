import { NONE } from '@placement/contracts';
import { Body } from './body.js';
import { checkFrameAreas } from './frame-areas.js';
import { FrameCode } from './frame-code.js';
import { checkFrameRules } from './frame-rules.js';
import { type CheckSubject, FinishedCodeError, nameRegister } from './subject.js';

/**
 * The last check: translation validation of a finished function against its verified Allocation. It throws a
 * `FinishedCodeError` unless the lines do what the selected ones do with the Allocation's edits, in a sound frame.
 * It gives the lines before which control stops or leaves, in order.
 */
export function checkFinished(subject: CheckSubject): readonly number[] {
  const { stackPointer, link } = subject.instructionSet;
  const frameCode = new FrameCode(subject);
  frameCode.checkPrologue();
  const body = new Body(subject);
  body.check();

  const changed = body.lockstep.otherWrites;
  const { clobbered } = subject.allocation;
  for (let index = 0; index < clobbered.length; index++) changed.push(clobbered[index]);
  const { writtenByAssembly } = subject.selected.frame;
  for (let index = 0; index < writtenByAssembly.length; index++) changed.push(writtenByAssembly[index]);
  const { base } = subject.finished.frame;
  if (changed.includes(base)) {
    const reason = `its body writes ${nameRegister(subject, base)}, from which the frame is reached`;
    throw new FinishedCodeError(subject, undefined, reason);
  }
  checkFrameAreas(subject, frameCode, body.makesCalls, !body.makesCalls && !changed.includes(stackPointer));

  if (body.makesCalls && link !== NONE) changed.push(link);
  if (frameCode.prologue.roundedTo > 0) changed.push(stackPointer);
  frameCode.checkEpilogues(body.epilogues, changed);
  if (subject.finished.latePrologues.length > 0) checkFrameRules(subject);
  return body.stops;
}

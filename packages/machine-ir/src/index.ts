export { ALIGN, alignUp } from './align.js';
export {
  Argument,
  Base,
  DESTINATION,
  displaced,
  immediate,
  Kind,
  label,
  memory,
  memoryAtRegister,
  memoryAtValue,
  memoryInFrame,
  operand,
  register,
  Stepping,
  symbol,
} from './argument.js';
export { CallFrameLines, frameDirective, FrameRule } from './call-frame-lines.js';
export { type CheckSubject, FinishedCodeError } from './check/subject.js';
export { CodeBuffer, type CodeRelocation, type Jumps, writeWord } from './encoding/code-buffer.js';
export type { Form, Forms } from './encoding/form.js';
export { compileNotation, type FormText } from './encoding/notation.js';
export type { Compaction, EarlyWrite, FinishedFunction, Frame, Trace } from './finished-function.js';
export { FrameRequest, type LifetimeMark } from './frame-request.js';
export type { Encoder, InstructionSet } from './instruction-set.js';
export { Line } from './line.js';
export { Exit, type Handlers, type LandingPad, type MachineFunction } from './machine-function.js';
export {
  Access,
  COUNT,
  directive,
  DROPPED,
  family,
  Flags,
  GIVEN,
  Meaning,
  opcode,
  Opcode,
  type OpcodeOptions,
  type Parameter,
  reads,
  type Template,
  updates,
  type View,
  writes,
} from './opcode.js';
export { spellLine, withOffset } from './spell.js';

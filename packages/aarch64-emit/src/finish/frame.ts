/**
 * The frame, from high addresses to low:
 *
 *     incoming stack arguments
 *     callee-saved registers, in pairs; beside an odd one, perhaps a slot or a small object
 *     x29 and x30, if it makes calls, moves the stack pointer or asks for them  <- x29
 *     the canary, local objects, spill slots
 *     memory from `alloca`
 *     outgoing stack arguments                                                <- sp
 */
import { alignUp, type Frame, immediate, Line } from '@placement/machine-ir';
import { PROBE_INTERVAL } from '@placement/select';
import type { AllocatedFunction } from '@placement/target';
import { STACK_ALIGN } from '../conventions.js';
import { CALL_FRAME } from '../opcodes/instruction-set.js';
import { SP, X, X16, X30 } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { FRAME_POINTER, LINK, SCRATCH, STACK_POINTER } from '../registers.js';
import { appendSum } from './far-offsets.js';
import { SavedRegisters } from './saved-registers.js';

/** By GCC's and LLVM's protocol for probes, a caller leaves at most this much untouched above the stack pointer. */
const LEFT_BY_CALLER = 1024;

const NO_FRAME_POINTER =
  'assembly that changes `x29` is not supported in a function that moves the stack pointer, as `alloca` does';

export class StackFrame {
  readonly places: Frame;
  private readonly hasRecord: boolean;
  /** Whether x29 points to the record throughout the body. Only inline assembly takes it away. */
  private readonly keepsPointer: boolean;
  private readonly isDynamic: boolean;
  private readonly isProbed: boolean;
  private readonly marksEntry: boolean;
  /** With which the return address is signed. */
  readonly key: 'a' | 'b' | undefined;
  /** What the stack pointer is rounded down to, or 0. */
  private readonly realignment: number;
  private readonly saved: SavedRegisters;
  private readonly localSize: number;

  constructor(allocated: AllocatedFunction) {
    const { header, selected } = allocated;
    let { layout } = allocated;
    const { frame } = selected;
    const written = frame.writtenByAssembly;
    const losesPointer = written.includes(FRAME_POINTER);
    this.realignment = header.realignStack === undefined ? 0 : frame.outgoingAlign;
    const moves = frame.movesStackPointer || this.realignment > 0 || written.includes(STACK_POINTER);
    if (losesPointer && moves) throw allocated.refusal(NO_FRAME_POINTER);
    this.isDynamic = moves || (frame.needsFramePointer && !losesPointer);
    this.localSize = alignUp(layout.size, STACK_ALIGN);
    const unprobed = frame.makesCalls ? LEFT_BY_CALLER : PROBE_INTERVAL - LEFT_BY_CALLER;
    this.isProbed = this.localSize + this.realignment > unprobed;
    const needsRecord = this.isDynamic || this.isProbed || losesPointer || written.includes(LINK);
    this.hasRecord = frame.makesCalls || needsRecord || header.framePointer === 'always';
    this.keepsPointer = this.hasRecord && !losesPointer;
    const signs = header.signReturn === 'always' || (header.signReturn === 'calls' && this.hasRecord);
    this.key = !signs ? undefined : header.secondKey === true ? 'b' : 'a';
    this.marksEntry = selected.marksTargets && header.unmarkedEntry !== true;
    this.saved = new SavedRegisters(allocated, this.hasRecord);
    if (this.saved.hasSpareWord && layout.size % STACK_ALIGN !== 0 && !this.isProbed) {
      const smaller = layout.withSpareWord();
      if (smaller.size < layout.size) [layout, this.localSize] = [smaller, alignUp(smaller.size, STACK_ALIGN)];
    }
    const size = this.saved.size + this.localSize;
    if (this.isDynamic) this.places = layout.placed(FRAME_POINTER, this.saved.size, size);
    else this.places = layout.placed(STACK_POINTER, size, size);
  }

  appendPrologue(lines: Line[]): void {
    const { key, saved, localSize } = this;
    if (key === 'b') lines.push(new Line(rows.CFI_SECOND_KEY, []));
    // A call may land on the signing instruction too.
    if (key !== undefined) lines.push(new Line(rows.SIGN(key), [X30, X30, SP]), new Line(rows.CFI_TOGGLE_SIGNED, []));
    else if (this.marksEntry) lines.push(new Line(rows.BTI_CALL, []));
    saved.appendSaves(lines);
    if (this.hasRecord) appendSum(lines, FRAME_POINTER, STACK_POINTER, 0);
    // While a probe's loop moves the stack pointer, only x29 can lead to the caller.
    const countsFromRecord = this.keepsPointer || this.isProbed;
    if (countsFromRecord) lines.push(CALL_FRAME.cfaRegister(FRAME_POINTER));
    this.lowerStackPointer(lines);
    if (this.keepsPointer || localSize === 0) return;
    const size = saved.size + localSize;
    lines.push(countsFromRecord ? CALL_FRAME.cfa(STACK_POINTER, size) : CALL_FRAME.cfaOffset(size));
  }

  private lowerStackPointer(lines: Line[]): void {
    const { localSize, realignment } = this;
    const loops = localSize + realignment >= PROBE_INTERVAL;
    appendSum(lines, loops || realignment > 0 ? SCRATCH : STACK_POINTER, STACK_POINTER, -localSize);
    if (realignment > 0) lines.push(new Line(rows.AND(X), [loops ? X16 : SP, X16, immediate(-realignment)]));
    if (loops) lines.push(new Line(rows.PROBE_DOWN, [SP, X16]));
    else if (this.isProbed) lines.push(new Line(rows.TOUCH, [SP]));
  }

  /** Takes the frame down, and leaves by the given line. It touches no register that carries a value away. */
  appendExit(lines: Line[], exit: Line): void {
    const { key, saved, localSize } = this;
    if (saved.size + localSize === 0 && key === undefined) return void lines.push(exit);
    lines.push(CALL_FRAME.remembered());
    if (this.keepsPointer && (this.isDynamic || localSize > 0)) appendSum(lines, STACK_POINTER, FRAME_POINTER, 0);
    else appendSum(lines, STACK_POINTER, STACK_POINTER, localSize);
    lines.push(CALL_FRAME.cfa(STACK_POINTER, saved.size));
    saved.appendRestores(lines);
    if (key !== undefined) {
      lines.push(new Line(rows.AUTHENTICATE(key), [X30, X30, SP]), new Line(rows.CFI_TOGGLE_SIGNED, []));
    }
    lines.push(exit, CALL_FRAME.recalled());
  }
}

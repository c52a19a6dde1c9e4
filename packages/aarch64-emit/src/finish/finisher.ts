import type { Finisher, LayoutRules } from '@placement/finalise';
import { type Argument, type EarlyWrite, type Frame, Kind, Line, Meaning } from '@placement/machine-ir';
import type { AllocatedFunction } from '@placement/target';
import { V0 } from '../registers.js';
import { CALL_FRAME } from '../opcodes/instruction-set.js';
import { D, Q, S, X } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { appendSum, appendTransfer } from './far-offsets.js';
import { StackFrame } from './frame.js';
import { pairAccesses } from './pair-accesses.js';
import { reachLabels } from './reach-labels.js';
import { stepBases } from './step-bases.js';

const LOOP_ALIGNMENT = { power: 4, mostPadding: 4 };

export class Aarch64Finisher implements Finisher {
  readonly lines: Line[] = [];
  readonly frame: Frame;
  readonly layoutRules: LayoutRules;
  private readonly stackFrame: StackFrame;
  private readonly isOptimised: boolean;
  private hasAssembly = false;

  constructor(allocated: AllocatedFunction) {
    this.stackFrame = new StackFrame(allocated);
    this.frame = this.stackFrame.places;
    this.isOptimised = allocated.selected.isOptimised;
    this.layoutRules = {
      machine: allocated.machine,
      jump: rows.JUMP,
      callFrame: CALL_FRAME,
      // The signing instruction is also the mark that a call lands on.
      mayDelayPrologue: this.stackFrame.key === undefined,
      loopAlignment: LOOP_ALIGNMENT,
    };
  }

  appendPrologue(): void {
    this.stackFrame.appendPrologue(this.lines);
  }

  append(line: Line): void {
    const { opcode, args } = line;
    if (opcode.meaning === Meaning.Move) appendTransfer(this.lines, line);
    else if (opcode === rows.ADDRESS) appendSum(this.lines, args[0].id, args[1].id, args[1].offset, line);
    else this.lines.push(line);
    if (opcode.meaning === Meaning.Assembly) this.hasAssembly = true;
  }

  appendExit(line: Line): void {
    this.stackFrame.appendExit(this.lines, line);
  }

  appendMove(to: Argument, from: Argument, size: number): void {
    const isInteger = (to.kind === Kind.Register ? to : from).id < V0;
    const view = isInteger ? X : size === 16 ? Q : size === 8 ? D : S;
    if (to.kind === Kind.Memory) appendTransfer(this.lines, new Line(rows.STR(view, size), [to, from]));
    else if (from.kind === Kind.Memory) appendTransfer(this.lines, new Line(rows.LDR(view, size), [to, from]));
    else this.lines.push(new Line(rows.moveOf(view), [to, from]));
  }

  appendJump(label: Argument): void {
    this.lines.push(new Line(rows.JUMP, [label]));
  }

  runPasses(earlyWrites: EarlyWrite[]): void {
    if (!this.isOptimised) return;
    pairAccesses(this.lines);
    stepBases(this.lines, earlyWrites);
  }

  reachLabels(lines: readonly Line[]): void {
    reachLabels(lines, this.hasAssembly);
  }
}

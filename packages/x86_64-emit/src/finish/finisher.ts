import { NONE } from '@placement/contracts';
import type { Finisher, LayoutRules } from '@placement/finalise';
import { type Argument, Base, Kind, type Line, Meaning, memory, memoryAtRegister } from '@placement/machine-ir';
import type { Opcode } from '@placement/machine-ir';
import { ADD, ALIGNED_VECTOR_MOV, FLOAT_MOV, JUMP, LEA, MOV, SUM, VECTOR_MOV } from '../opcodes/table.js';
import { XMM0 } from '../registers.js';
import { STEP } from '../opcodes/steps.js';
import type { Width } from '../syntax.js';
import { CFI, FrameWriter } from './frame.js';
import { shortenConstants, simplifyTests } from './passes.js';

/** More padding than this would cost more than the fetch that it saves. */
const LOOP_ALIGNMENT = { power: 4, mostPadding: 10 };

export class X86Finisher extends FrameWriter implements Finisher {
  readonly layoutRules: LayoutRules = {
    machine: this.allocated.machine,
    jump: JUMP,
    callFrame: CFI,
    mayDelayPrologue: true,
    loopAlignment: LOOP_ALIGNMENT,
  };

  append(line: Line): void {
    const { opcode } = line;
    const width = opcode.meaning === Meaning.Add ? (opcode.parameters[0].view.size as Width) : undefined;
    if (width !== undefined && opcode === SUM(width)) this.appendSum(line, width);
    // Flags with a name are read only for zero and the sign. Others may be read for the carry.
    else this.lines.push(width === undefined || line.flagsKey === NONE ? line : shortened(line, line.opcode, width));
  }

  private appendSum(sum: Line, width: Width): void {
    const { lines } = this;
    const result = sum.args[0];
    const left = sum.args[1];
    const right = sum.args[2];
    if (result.id === left.id) {
      lines.push(shortened(sum, ADD.inRegister(width), width));
    } else if (right.kind === Kind.Memory || (right.kind === Kind.Register && right.id === result.id)) {
      if (right.kind === Kind.Memory) lines.push(sum.restated(MOV(width), [result, right]));
      lines.push(sum.restated(ADD.inRegister(width), [result, result, left]));
    } else {
      const isIndexed = right.kind === Kind.Register;
      const address = isIndexed
        ? memory(Base.Register, left.id, 0, right.id, 1)
        : memoryAtRegister(left.id, right.offset);
      lines.push(sum.restated(LEA(width), [result, address]));
    }
  }

  appendMove(to: Argument, from: Argument, size: number): void {
    const held = to.kind === Kind.Register ? to : from;
    if (held.id < XMM0) this.add(MOV(8), to, from);
    else if (to.kind === from.kind) this.add(ALIGNED_VECTOR_MOV, to, from);
    else this.add(size === 16 ? VECTOR_MOV : FLOAT_MOV(size as Width), to, from);
  }

  appendJump(label: Argument): void {
    this.add(JUMP, label);
  }

  runPasses(): void {
    simplifyTests(this.lines, this.allocated.selected.problem);
    shortenConstants(this.lines);
  }
}

/** A sum in place, by the given row or else as a step of one. */
function shortened(sum: Line, row: Opcode, width: Width): Line {
  const { kind, offset } = sum.args[2];
  if (kind === Kind.Immediate && (offset === 1 || offset === -1)) return sum.restated(STEP(offset)(width), sum.args);
  return sum.opcode === row ? sum : sum.restated(row, sum.args);
}

/** Memory in the frame. The stack pointer is only ever aligned to 16, so a stricter object is padded and rounded up. */
import { NONE, type ValueId } from '@placement/contracts';
import type { Alloca, Reserve } from '@placement/ir';
import { def, type Line, use } from '../code.js';
import { getMachine } from '../machine.js';
import { PROBE_DOWN_TO_X16 } from '../stack-probes.js';
import { addConstant } from './arithmetic.js';
import { register } from './values.js';
import type { Writer } from './writer.js';

export const STACK_ALIGN = 16;

export function selectReserve(writer: Writer, { result, size, align }: Reserve): void {
  const object =
    align > STACK_ALIGN ? writer.frame.addLocal(size + align - STACK_ALIGN, STACK_ALIGN) : writer.frameObjectOf(result);
  defineAligned(writer, writer.valueOf(result), object, align);
}

export function selectAlloca(writer: Writer, { result, size, align }: Alloca): void {
  writer.frame.needsFramePointer = true;
  const padded = writer.temporary('i64');
  addConstant(writer, def(padded, 'x'), register(writer, size), Math.max(align, STACK_ALIGN) - 1);
  const bytes = writer.compute('x', 'and', use(padded, 'x'), `#-${STACK_ALIGN}`);
  if (writer.definition.probeStack) {
    writer.sequence([bytes], [['sub', 'x16', 'sp', bytes], ...PROBE_DOWN_TO_X16.map((line): Line => [line])], 'alloca');
  } else writer.emit('sub', 'sp', 'sp', bytes);
  defineAligned(writer, writer.valueOf(result), NONE, align);
}

/** The prologue saves what the function clobbers, and x29 with the frame record. */
export function selectSaveRegisters(writer: Writer): void {
  writer.frame.noteCall();
  const code = writer.sequence([], [], 'save_registers');
  getMachine().registers.forEach(({ savedSize }, id) => savedSize > 0 && code.clobber(id));
}

function defineAligned(writer: Writer, result: ValueId, object: number, align: number): void {
  if (align <= STACK_ALIGN) return writer.frameAddress(result, object, 0);
  const beyond = writer.temporary('ptr');
  writer.frameAddress(beyond, object, align - STACK_ALIGN);
  writer.emit('and', def(result, 'x'), use(beyond, 'x'), `#-${align}`);
}

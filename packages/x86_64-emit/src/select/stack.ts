import { Constraint } from '@placement/contracts';
import type { Alloca, Intrinsic, Reserve } from '@placement/ir';
import { immediate, memoryInFrame } from '../code.js';
import { machineFor } from '../machine.js';
import { AND, LEA, MOV } from '../operations.js';
import { probeDownTo } from '../stack-probes.js';
import { registerOf } from './constants.js';
import { type Context, define, sequence, update } from './forms.js';

const STACK_ALIGN = 16;

/** The frame is never realigned: an over-aligned object takes more room, and its address is rounded up. */
export function selectReserve(context: Context, { result, size, align }: Reserve): void {
  if (align <= STACK_ALIGN) {
    define(context, LEA[8], context.valueOf(result), memoryInFrame(context.frameObjectOf(result)));
    return;
  }
  const slack = align - STACK_ALIGN;
  const last = memoryInFrame(context.frame.addLocal(size + slack, STACK_ALIGN), slack);
  const unrounded = define(context, LEA[8], context.temporary('ptr'), last);
  update(context, AND[8], context.valueOf(result), unrounded, immediate(-align));
}

/** The outgoing arguments move down, and stay at the bottom of the stack. */
export function selectAlloca(context: Context, { result, size, align }: Alloca): void {
  context.frame.needsFramePointer = true;
  const bytes = registerOf(context, size);
  const code = sequence('alloca', (names) => {
    const address = names.at(0);
    const lines = [
      `negq ${address}`,
      `leaq ${names.outgoingSize}(%rsp,${address}),${address}`,
      `andq $${-Math.max(align, names.outgoingAlign)},${address}`,
    ];
    const lowerInto = (register: string): string => `leaq ${-names.outgoingSize}(${address}),${register}`;
    if (!context.definition.probeStack) return [...lines, lowerInto('%rsp')];
    return [...lines, lowerInto(address), ...probeDownTo(address), `leaq ${names.outgoingSize}(%rsp),${address}`];
  });
  context.code.emit(code).def(context.valueOf(result), Constraint.Tied, 1).use(bytes);
}

/** `stack_save` and `frame_address`. */
export function selectStackRegister(context: Context, { name, results: [result] }: Intrinsic): void {
  context.frame.needsFramePointer = true;
  const register = name === 'stack_save' ? '%rsp' : '%rbp';
  context.code.emit(sequence(name, (names) => [`movq ${register},${names.at(0)}`])).def(context.valueOf(result));
}

export function selectStackRestore(context: Context, { name, arguments: [saved] }: Intrinsic): void {
  context.frame.needsFramePointer = true;
  const value = registerOf(context, saved);
  context.code.emit(sequence(name, (names) => [`movq ${names.at(0)},%rsp`])).use(value, Constraint.Any);
}

/** The prologue saves what the function clobbers, and `rbp` with the frame pointer. */
export function selectSaveRegisters(context: Context, { name }: Intrinsic): void {
  context.frame.needsFramePointer = true;
  context.code.emit(sequence(name, () => []));
  machineFor(true).registers.forEach(({ savedSize }, register) => savedSize > 0 && context.code.clobber(register));
}

export function selectReturnAddress(context: Context, { results: [result] }: Intrinsic): void {
  define(context, MOV[8], context.valueOf(result), memoryInFrame(context.frame.addIncoming(-8, 8)));
}

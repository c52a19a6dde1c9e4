/** Registers that no value gets, and that a program names: the stack and frame pointers, and those that it reserves. */
import { NONE } from '@placement/contracts';
import type { StepId } from '@placement/ir';
import { register } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { entryScratchOf, mayBeReserved, reservedBy } from '../machine.js';
import { MOV } from '../opcodes/table.js';
import { RBP, registerNamed, RSP, XMM0 } from '../registers.js';
import { registerOf } from './constants.js';
import { registerWidthOf } from './forms.js';

export function checkReserved(selection: Selection, names: readonly string[]): void {
  const { header, signature } = selection.ssa;
  const needed = names.find((name) => !mayBeReserved(registerNamed(name)));
  if (needed !== undefined) {
    throw selection.refusal(
      `x86_64 can't reserve \`${needed}\`: it can \`rbx\`, \`r10\` to \`r15\`, and \`xmm8\` to \`xmm15\``,
    );
  }
  if (entryScratchOf(header, signature) !== NONE) return;
  throw selection.refusal("x86_64 can't reserve all of `rbx` and `r10` to `r15`: the prologue needs one");
}

export function selectReadRegister(selection: Selection, read: StepId): void {
  const { ssa, code, frame } = selection;
  const id = registerNamed(ssa.registerOf(read));
  if (id === RBP) frame.needsFramePointer = true;
  else if (id !== RSP) requireReserved(selection, read, 'read');
  code.emit(MOV(8), selection.valueOf(ssa.result(read)), register(id));
}

export function selectWriteRegister(selection: Selection, write: StepId): void {
  const { ssa, code, frame } = selection;
  const id = registerNamed(ssa.registerOf(write));
  if (id === RSP) frame.needsFramePointer = true;
  else requireReserved(selection, write, 'write');
  const input = ssa.inputOf(write);
  code.emit(MOV(registerWidthOf(selection, input)), register(id), registerOf(selection, input));
}

function requireReserved(selection: Selection, step: StepId, verb: string): void {
  const name = selection.ssa.registerOf(step);
  const id = registerNamed(name);
  if (id < XMM0 && reservedBy(selection.ssa.header).includes(id)) return;
  throw selection.refusal(`x86_64 can't ${verb} \`${name}\`, which is no integer register that the function reserves`);
}

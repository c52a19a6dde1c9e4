/** The stack protector. Each step is one instruction of the Problem, so the guard's value is never spilled. */
import type { LocalId } from '@placement/ir';
import { type Argument, immediate, memoryAtValue, memoryInFrame, operand } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { MOV, SEGMENT_LOAD, SUB, ZERO } from '../opcodes/table.js';
import { Relocation } from '../syntax.js';
import { memoryAtSymbol } from './constants.js';
import { describing, type Intrinsic } from './forms.js';

/** Where glibc and musl keep the guard. */
const USUAL = { kind: 'tls', register: 'fs', offset: 40, symbol: '__stack_chk_guard' } as const;

function loadGuard(selection: Selection, into: Argument): void {
  const { assembly, code } = selection;
  const { kind = USUAL.kind, register = USUAL.register, offset, symbol } = assembly.module.stackGuard ?? {};
  if (kind === 'global') {
    const name = symbol ?? USUAL.symbol;
    const isIndirect = assembly.isIndirect(name);
    code.line(MOV(8), into, memoryAtSymbol(assembly.labelOf(name), 0, isIndirect ? Relocation.Got : Relocation.None));
    if (isIndirect) code.line(MOV(8), into, memoryAtValue(into.id));
  } else if (kind === 'tls' && (register === 'fs' || register === 'gs')) {
    const place = symbol === undefined ? immediate(offset ?? USUAL.offset) : memoryAtSymbol(assembly.labelOf(symbol));
    code.line(SEGMENT_LOAD(register), into, place);
  } else {
    throw selection.refusal(`x86_64 can't find the stack's guard by \`${kind === 'tls' ? register : kind}\``);
  }
}

export function selectCanarySet(selection: Selection, { name, inputs: [canary] }: Intrinsic): void {
  const code = selection.code.begin(name).def(selection.temporary('i64'));
  loadGuard(selection, operand(0));
  code.line(MOV(8), memoryInFrame(selection.frameObjectOf(canary as LocalId)), operand(0)).line(ZERO, operand(0));
}

export function selectCanaryCheck(
  selection: Selection,
  { name, results: [result], inputs: [canary] }: Intrinsic,
): void {
  const code = selection.code.begin(name).def(selection.valueOf(result));
  loadGuard(selection, operand(0));
  code.line(SUB.inRegister(8), operand(0), operand(0), memoryInFrame(selection.frameObjectOf(canary as LocalId)));
  code.nameFlags(describing(result));
}

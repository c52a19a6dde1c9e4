import { Machine, type RegisterId, type SubsetId } from '@placement/contracts';
import type { Convention } from '@placement/select';

/** In the order of their DWARF numbers. */
const INTEGER_REGISTERS = [
  ...['rax', 'rdx', 'rcx', 'rbx', 'rsi', 'rdi', 'rbp', 'rsp'],
  ...['r8', 'r9', 'r10', 'r11', 'r12', 'r13', 'r14', 'r15'],
];
const FLOAT_REGISTERS = Array.from({ length: 16 }, (_, index) => `xmm${index}`);
/** By id. */
export const REGISTERS = [...INTEGER_REGISTERS, ...FLOAT_REGISTERS];
const FIRST_FLOAT_DWARF = 17;

const INTEGER_ARGUMENTS = ['rdi', 'rsi', 'rdx', 'rcx', 'r8', 'r9'];
const FLOAT_ARGUMENTS = FLOAT_REGISTERS.slice(0, 8);
const CALLER_SAVED = ['rax', 'rcx', 'rdx', 'rsi', 'rdi', 'r8', 'r9', 'r10', 'r11'];
const CALLEE_SAVED = ['rbx', 'r14', 'r15', 'r12', 'r13', 'rbp'];

function describeMachine(name: string, calleeSaved: string[]): Machine {
  return new Machine({
    name,
    classes: [
      {
        name: 'int',
        size: 8,
        registers: INTEGER_REGISTERS.map((register, dwarf) => ({ name: register, dwarf })),
        order: [...CALLER_SAVED, ...calleeSaved],
        calleeSaved: calleeSaved.map((register) => ({ register, size: 8 })),
        argumentStaging: INTEGER_ARGUMENTS,
        scratchShared: ['r10', 'r11'],
        subsets: [{ name: 'callerSaved', registers: CALLER_SAVED }],
      },
      {
        name: 'float',
        size: 16,
        registers: FLOAT_REGISTERS.map((register, index) => ({ name: register, dwarf: FIRST_FLOAT_DWARF + index })),
        order: FLOAT_REGISTERS,
        argumentStaging: FLOAT_ARGUMENTS,
        scratchShared: ['xmm14', 'xmm15'],
      },
    ],
  });
}

const machines: { plain?: Machine; withFramePointer?: Machine } = {};

/** The two have the same ids, but one reserves `rbp`. Each is made at its first use, to keep an import cheap. */
export function machineFor(needsFramePointer: boolean): Machine {
  if (!needsFramePointer) return (machines.plain ??= describeMachine('x86_64', CALLEE_SAVED));
  return (machines.withFramePointer ??= describeMachine(
    'x86_64_frame_pointer',
    CALLEE_SAVED.filter((name) => name !== 'rbp'),
  ));
}

const idsOf = (names: string[]): RegisterId[] => names.map((name) => REGISTERS.indexOf(name));
export const [RAX, RBX, RCX, RDX, RSI, RDI] = idsOf(['rax', 'rbx', 'rcx', 'rdx', 'rsi', 'rdi']);
export const [RBP, RSP, R11, XMM0] = idsOf(['rbp', 'rsp', 'r11', 'xmm0']);
export const CALLEE_SAVED_IDS: readonly RegisterId[] = idsOf(CALLEE_SAVED);
export const CALLER_SAVED_SUBSET: SubsetId = 0;

export const ARGUMENTS: Convention = { integer: idsOf(INTEGER_ARGUMENTS), float: idsOf(FLOAT_ARGUMENTS) };
/** C needs two of each class. The rest are LLVM's, which clang uses between the functions of one module. */
export const RESULTS: Convention = { integer: idsOf(['rax', 'rdx', 'rcx']), float: idsOf(FLOAT_REGISTERS.slice(0, 4)) };

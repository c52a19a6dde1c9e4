import { Machine, NONE, type RegisterId, type SubsetId } from '@placement/contracts';
import type { FunctionHeader, Signature } from '@placement/ir';
import { ARGUMENTS, CALLEE_SAVED, planParameters } from './conventions.js';
import { FLOAT_REGISTERS, idsOf, INTEGER_REGISTERS, RBP, registerNamed, REGISTERS } from './registers.js';

export const [INTEGER_CLASS, FLOAT_CLASS] = [0, 1];
export const [CALLER_SAVED_SUBSET, HIGH_BYTE_SUBSET, LEGACY_SUBSET]: SubsetId[] = [0, 1, 2];

const FIRST_FLOAT_DWARF = 17;
const CALLER_SAVED = idsOf(['rax', 'rcx', 'rdx', 'rsi', 'rdi', 'r8', 'r9', 'r10', 'r11']);
const SCRATCH = idsOf(['r11', 'r10', 'rbx', 'r12', 'r13', 'r14', 'r15']);
const NO_REGISTERS: readonly RegisterId[] = [];

function describeMachine(name: string, kept: readonly RegisterId[], reserved: readonly RegisterId[]): Machine {
  const free = (ids: readonly RegisterId[]): string[] =>
    ids.filter((id) => !reserved.includes(id)).map((id) => REGISTERS[id]);
  const savedOf = (ids: readonly RegisterId[], size: 8 | 16) =>
    free(ids.filter((id) => kept.includes(id))).map((register) => ({ register, size }));
  const [integers, floats] = [[...CALLER_SAVED, ...CALLEE_SAVED], idsOf(FLOAT_REGISTERS)];
  return new Machine({
    name,
    classes: [
      {
        name: 'int',
        size: 8,
        registers: INTEGER_REGISTERS.map((register, dwarf) => ({ name: register, dwarf })),
        order: free([...integers.filter((id) => !kept.includes(id)), ...integers.filter((id) => kept.includes(id))]),
        calleeSaved: savedOf(integers, 8),
        saves: 'pushed',
        argumentStaging: free(ARGUMENTS.integer),
        scratchShared: free(idsOf(['r10', 'r11'])),
        subsets: [
          { name: 'callerSaved', registers: free(CALLER_SAVED) },
          { name: 'highByte', registers: free(idsOf(INTEGER_REGISTERS.slice(0, 4))) },
          { name: 'legacy', registers: free(idsOf(INTEGER_REGISTERS.slice(0, 7))) },
        ],
      },
      {
        name: 'float',
        size: 16,
        registers: FLOAT_REGISTERS.map((register, index) => ({ name: register, dwarf: FIRST_FLOAT_DWARF + index })),
        order: free(floats),
        calleeSaved: savedOf(floats, 16),
        argumentStaging: free(ARGUMENTS.float),
        scratchShared: free(idsOf(['xmm14', 'xmm15'])),
      },
    ],
  });
}

const machines = new Map<string, Machine>();

function maskOf(registers: readonly RegisterId[]): string {
  return (registers.reduce((mask, id) => mask | (1 << id), 0) >>> 0).toString(16);
}

/** All have the same ids. Each is made at its first use, to keep an import cheap. */
export function machineFor(hasFramePointer: boolean, kept = CALLEE_SAVED, reserved = NO_REGISTERS): Machine {
  let name = hasFramePointer ? 'x86_64_frame_pointer' : 'x86_64';
  if (kept !== CALLEE_SAVED) name += `_keeping_${maskOf(kept)}`;
  if (reserved.length > 0) name += `_without_${maskOf(reserved)}`;
  let machine = machines.get(name);
  if (machine !== undefined) return machine;
  machines.set(name, (machine = describeMachine(name, kept, hasFramePointer ? [RBP, ...reserved] : reserved)));
  return machine;
}

export function reservedBy({ reservedRegisters }: FunctionHeader): readonly RegisterId[] {
  return reservedRegisters === undefined ? NO_REGISTERS : reservedRegisters.map(registerNamed);
}

/** No instruction needs these, nor any call in C's convention. */
export function mayBeReserved(id: RegisterId): boolean {
  return SCRATCH.includes(id) || FLOAT_REGISTERS.indexOf(REGISTERS[id]) >= ARGUMENTS.float.length;
}

/** A register that holds nothing at the function's entry, though it may have to be saved. Else `NONE`. */
export function entryScratchOf(header: FunctionHeader, signature: Signature): RegisterId {
  const taken = [...reservedBy(header), ...planParameters(signature).places.map(({ register }) => register)];
  return SCRATCH.find((id) => !taken.includes(id)) ?? NONE;
}

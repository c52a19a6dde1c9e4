import { Machine, type RegisterId } from '@placement/contracts';
import type { Convention } from '@placement/select';

const span = (first: number, last: number): number[] => Array.from({ length: last - first + 1 }, (_, at) => first + at);
const xs = (first: number, last: number): string[] => span(first, last).map((number) => `x${number}`);
const vs = (first: number, last: number): string[] => span(first, last).map((number) => `v${number}`);

/**
 * A general register's id is its number. Three are reserved: x29 is the frame pointer, x30 the link register, and x16
 * is for far offsets and the insides of a sequence.
 */
function describeMachine(): Machine {
  return new Machine({
    name: 'aarch64',
    classes: [
      {
        name: 'int',
        size: 8,
        registers: xs(0, 30).map((name, id) => ({ name, dwarf: dwarfNumberOf(id) })),
        order: [...xs(8, 15), 'x17', 'x18', ...xs(0, 7), ...xs(19, 28)],
        calleeSaved: xs(19, 28).map((register) => ({ register, size: 8 })),
        argumentStaging: xs(0, 7),
        scratchShared: ['x15', 'x17', 'x18'],
      },
      {
        name: 'float',
        size: 16,
        registers: vs(0, 31).map((name, number) => ({ name, dwarf: dwarfNumberOf(V0 + number) })),
        order: [...vs(16, 31), ...vs(0, 15)],
        calleeSaved: vs(8, 15).map((register) => ({ register, size: 8 })),
        argumentStaging: vs(0, 7),
        scratchShared: vs(29, 31),
      },
    ],
  });
}

let described: Machine | undefined;

/** It is made at its first use, to keep an import cheap. */
export function getMachine(): Machine {
  return (described ??= describeMachine());
}

export const V0: RegisterId = 31;
/** An instruction's register 31 is one or the other. The Machine has neither. */
export const STACK_POINTER: RegisterId = V0 + 32;
export const ZERO: RegisterId = V0 + 33;
export const SCRATCH: RegisterId = 16;
export const FRAME_POINTER: RegisterId = 29;
export const LINK: RegisterId = 30;
/** No epilogue touches it, and no argument travels in it. */
export const TAIL_CALLEE: RegisterId = 17;

export function dwarfNumberOf(id: RegisterId): number {
  if (id === STACK_POINTER) return 31;
  return id < V0 ? id : 64 + id - V0;
}

export const STACK_ALIGN = 16;

/** AAPCS64, for arguments and results alike. */
export const convention: Convention = {
  integer: span(0, 7),
  float: span(V0, V0 + 7),
  resultAddress: 8,
  strictGroups: true,
};

/** RV64's integer registers, under the LP64 convention. A register's id is its number. */
import { Machine } from '@placement/contracts';
import type { Convention } from '@placement/select';

const run = (letter: string, first: number, last: number): string[] =>
  Array.from({ length: last - first + 1 }, (_, index) => `${letter}${first + index}`);

const [ARGUMENT_NAMES, SAVED_NAMES] = [run('a', 0, 7), run('s', 0, 11)];
export const NAMES = [
  ...['zero', 'ra', 'sp', 'gp', 'tp', 't0', 't1', 't2', 's0', 's1'],
  ...[...ARGUMENT_NAMES, ...run('s', 2, 11), ...run('t', 3, 6)],
];

export const [ZERO, RA, SP] = [0, 1, 2];
/** No value gets it: the finisher builds far offsets in it. */
export const FAR = NAMES.indexOf('t6');

export const machine = new Machine({
  name: 'riscv64',
  classes: [
    {
      name: 'int',
      size: 8,
      registers: NAMES.map((name, dwarf) => ({ name, dwarf })),
      order: [...run('t', 0, 5), ...ARGUMENT_NAMES, ...SAVED_NAMES],
      calleeSaved: SAVED_NAMES.map((register) => ({ register, size: 8 })),
      argumentStaging: ARGUMENT_NAMES,
      scratchShared: run('t', 3, 5),
    },
  ],
});

export const ARGUMENTS: Convention = { integer: ARGUMENT_NAMES.map((name) => NAMES.indexOf(name)), float: [] };
export const RESULTS: Convention = { integer: ARGUMENTS.integer.slice(0, 2), float: [] };

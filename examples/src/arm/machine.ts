/** The registers of ARMv7-A with NEON, under the hard-float procedure call standard. */
import { Machine, type MachineDescription } from '@placement/contracts';

type ClassDescription = MachineDescription['classes'][number];

const named = (prefix: string, first: number, count: number): string[] =>
  Array.from({ length: count }, (_, index) => `${prefix}${first + index}`);

/** Each register is allocatable, lowest first. */
function classOf(
  name: string,
  size: ClassDescription['size'],
  names: readonly string[],
  madeOf: (index: number) => string[] | undefined = () => undefined,
): ClassDescription {
  return { name, size, registers: names.map((name, index) => ({ name, madeOf: madeOf(index) })), order: [...names] };
}

export const arm = new Machine({
  name: 'arm',
  classes: [
    {
      ...classOf('r', 4, [...named('r', 0, 13), 'lr']),
      calleeSaved: named('r', 4, 8).map((register) => ({ register, size: 4 })),
    },
    classOf('pair', 8, named('p', 0, 6), (index) => named('r', index * 2, 2)),
    classOf('s', 4, named('s', 0, 32)),
    {
      // Only the first sixteen are made of singles.
      ...classOf('d', 8, named('d', 0, 32), (index) => (index < 16 ? named('s', index * 2, 2) : undefined)),
      calleeSaved: named('d', 8, 8).map((register) => ({ register, size: 8 })),
    },
    classOf('q', 16, named('q', 0, 16), (index) => named('d', index * 2, 2)),
    // No value has these two classes. They say what a list of doubles may be: consecutive, and starting anywhere.
    classOf('twoDoubles', 16, named('dd', 0, 31), (index) => named('d', index, 2)),
    classOf('threeDoubles', 32, named('ddd', 0, 30), (index) => named('d', index, 3)),
    { ...classOf('flags', 4, ['nzcv']), spillable: false },
  ],
});

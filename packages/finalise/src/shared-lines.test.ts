import { Line, memoryAtRegister, register, Stepping } from '@placement/machine-ir';
import { LABEL, STACK_MAP } from '@placement/machine-ir/internal';
import { SharedLines } from './shared-lines.js';

test('a line gives way to an equal one, and to none that only has its hash', () => {
  const access = (opcode = LABEL, stepping = Stepping.Never) =>
    new Line(opcode, [register(1), memoryAtRegister(5, -16, stepping)]);
  const made = [access(), access(), access(LABEL, Stepping.After), access(STACK_MAP, Stepping.After)];
  const lines = made.slice();
  new SharedLines().shareFrom(lines, 0);
  expect(lines.map((line) => made.indexOf(line))).toEqual([0, 0, 2, 3]);
});

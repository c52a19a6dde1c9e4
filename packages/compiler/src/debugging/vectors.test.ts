import { compileToObject } from '../compile.js';
import { debugIn, moduleOfC, PATIENCE, TARGETS } from './gdb.test-support.js';

test.each(TARGETS.flatMap((target) => [[target, 'debug', '-O0'] as const, [target, 'release', '-O1'] as const]))(
  'gdb reads vectors on %s under %s',
  async (target, profile, level) => {
    const { bytes } = compileToObject(moduleOfC('vectors.c', target, '-g', level), { profile, debugInfo: true });
    const { values } = await debugIn(bytes, target, {
      values: ['break stop', 'continue', 'print given', 'print small', 'up', 'print made', 'print wide'],
    });
    const tripled = '{3, 6, 9, 12}';
    expect(values.match(/(?<=^\$\d = ).*/gm)).toEqual([tripled, tripled, tripled, '{4, 7, 10, 13, 5, 4, 3, 2}']);
  },
  PATIENCE,
);

import { compileToObject } from '../compile.js';
import { debugIn, moduleOfC, PATIENCE, TARGETS } from './gdb.test-support.js';

test.each(TARGETS.flatMap((target) => [[target, 'debug', '-O0'] as const, [target, 'release', '-O1'] as const]))(
  'gdb reads `long double` on %s under %s',
  async (target, profile, level) => {
    const { bytes } = compileToObject(moduleOfC('wide-floats.c', target, '-g', level), { profile, debugInfo: true });
    const { values } = await debugIn(bytes, target, {
      values: ['break stop', 'continue', 'print given', 'print global', 'up', 'print constant', 'print made'],
    });
    expect(values.match(/(?<=^\$\d = ).*/gm)).toEqual(['1.25', '0.625', '1.5', '1.25']);
  },
  PATIENCE,
);

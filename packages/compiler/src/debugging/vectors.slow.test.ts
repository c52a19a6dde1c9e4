import { parseModule } from '@placement/ir';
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

test(
  'gdb reads the vectors of `.pir` text, and calls a function on them',
  async () => {
    const text = `
      function @stop(%given: v2f32) -> v2f32 {
        %doubled = fadd %given, %given
        return %doubled
      }
      function @main() -> i32 {
        %reals = copy v2f32 [0.5, 3]
        %wide = copy v3i64 [7, -8, 9]
        %mask = folt %reals, 1.5
        call @stop(%reals)
        return 0
      }`;
    const { bytes } = compileToObject(parseModule({ file: 'a.pir', text }), { target: 'x86_64', profile: 'debug' });
    const { values } = await debugIn(bytes, 'x86_64', {
      values: [
        'tbreak stop',
        'continue',
        'print given',
        'up',
        'print wide',
        'print mask.value & 3',
        'print stop(reals)',
      ],
    });
    expect(values.match(/(?<=^\$\d = ).*/gm)).toEqual(['{0.5, 3}', '{7, -8, 9}', '1', '{1, 6}']);
  },
  PATIENCE,
);

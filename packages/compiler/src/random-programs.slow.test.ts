import { Random } from '@placement/testing';
import { CONFIGURATIONS, outputOf } from './run.test-support.js';
import { RandomProgram } from './random-programs.test-support.js';

const PROGRAMS = 25;

test.each(CONFIGURATIONS)(
  'random integer programs give their known results on $target under $allocator',
  (configuration) => {
    const firstSeed = CONFIGURATIONS.indexOf(configuration) * PROGRAMS;
    const seeds = Array.from({ length: PROGRAMS }, (_, index) => firstSeed + index);
    const programs = seeds.map((seed) => new RandomProgram(new Random(seed)).write(`seed${seed}`));
    const calls = seeds.map((seed) => `%r${seed} = call @seed${seed}()\ncall @printf("${seed}: %lu\\n", %r${seed})\n`);
    const text = `${programs.map((program) => program.text).join('')}function @main() -> i32 {\n${calls.join('')}return 0\n}`;
    const expected = programs.map((program, index) => `${seeds[index]}: ${program.expected}\n`);
    expect(outputOf(text, configuration)).toBe(expected.join(''));
  },
);

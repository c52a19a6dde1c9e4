import { join } from 'node:path';
import { compile, compileToObject, type CompileOptions } from '../index.js';
import { debugIn, moduleOfC, PATIENCE, TARGETS } from './gdb.test-support.js';

const CHOICES: CompileOptions[] = [{ profile: 'release' }, { profile: 'O2' }, { profile: 'O3' }, { profile: 'debug' }];

async function walk(code, target) {
  const seen = await debugIn(code, target, { walk: [`source ${join(__dirname, 'walk_instructions.py')}`] });
  const result = /^RESULT (.*)/m.exec(seen.walk);
  if (result === null) throw new Error(seen.walk.slice(-2000));
  return JSON.parse(result[1]);
}

describe.each(TARGETS)('from optimised IR on %s', (target) => {
  let module;
  beforeAll(() => (module = moduleOfC('known-values.c', target, '-O2', '-g')));

  test.each(CHOICES)(
    'under $profile, the caller is found and each value that is shown is right, at each instruction',
    async (options) => {
      const { steps, shown, faults } = await walk(
        compileToObject(module, { ...options, debugInfo: true }).bytes,
        target,
      );
      expect(faults).toEqual([]);
      expect(steps).toBeGreaterThan(300);
      const crowded = Array.from({ length: 17 }, (_, index) => `crowded.fixed${index + 1}`);
      const others = ['crowded.turn1', 'crowded.turn3', 'inlined.turn2', 'leaf.fixed23', 'stepping.fixed20'];
      expect(shown).toEqual(expect.arrayContaining([...crowded, ...others]));
    },
    PATIENCE,
  );

  test.each([...CHOICES.slice(0, 3), { allocator: 'contrarian' as const }])(
    '-g changes no instruction: %j',
    (options) => {
      for (const each of [module, moduleOfC('tour.c', target, '-O0', '-g')]) {
        const plain = compile(each, options).assembly;
        const described = compile(each, { ...options, debugInfo: true }).assembly;
        const code = (text) => text.split('\n').filter((line) => /^\t(?:\w|\.cfi)/.test(line));
        expect([plain.includes('.debug_info'), described.includes('.debug_info')]).toEqual([false, true]);
        expect(code(described)).toEqual(code(plain));
      }
    },
  );
});

test(
  'the walk notices a wrong call-frame rule',
  async () => {
    const { assembly } = compile(moduleOfC('known-values.c', 'x86_64', '-O2', '-g'), { debugInfo: true });
    const { faults } = await walk(assembly.replace(/\t\.cfi_offset %rbx.*\n/g, ''), 'x86_64');
    expect(faults[0]).toContain('the caller is unwound wrongly');
  },
  PATIENCE,
);

test.each(TARGETS)(
  'on %s, the same holds before a late prologue, and in a tail that two paths share',
  async (target) => {
    const unmerged = ['sink', 'hoist'].flatMap((way) => ['-mllvm', `-simplifycfg-${way}-common=false`]);
    const module = moduleOfC('early-and-merged.c', target, '-O2', '-g', ...unmerged);
    const { assembly } = compile(module, { profile: 'O2', debugInfo: true });
    const codeOf = (name) => assembly.split(`\n${name}:`)[1].split('.cfi_endproc')[0];
    expect(codeOf('merged').match(/\t(?:call|bl) mark/g)).toHaveLength(5);
    expect(codeOf('merged')).toMatch(/\.loc \d+ 0 0 is_stmt 0/);
    for (const name of ['early', 'twice']) expect(codeOf(name).split('.cfi_def_cfa')[0]).toMatch(/\t(?:j|b\.|cb)/);
    const { shown, faults } = await walk(assembly, target);
    expect(faults).toEqual([]);
    expect(shown).toEqual(expect.arrayContaining(['early.fixed1', 'early.fixed2', 'twice.fixed3', 'merged.fixed4']));
  },
  PATIENCE,
);

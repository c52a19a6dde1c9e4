import { parseModule } from '@placement/ir';
import { ALLOCATORS, compile, compileToObject } from '../index.js';
import { debugIn, lineOf, moduleOfC, PATIENCE, runsOf, TARGETS } from './gdb.test-support.js';

const FAULTS = [
  ...['division by zero', 'division by zero', 'division by zero'],
  ...['division overflow', 'division overflow', 'division overflow', 'reached unreachable code'],
];
const DIVIDING =
  'function @main(%count: i32) -> i32 {\n  %zero = sub %count, %count\n  %no = udiv 1, %zero\n  return %no\n}';
const dividing = (file = 'test.pir') => parseModule({ file, text: DIVIDING });

/** A selector would like to fold, rename or drop each of these locals. */
const ONE_DEF = `data @pair = i64 10, i64 20
function @main(%count: i32) -> i32 {
entry:
  %wide: i64 = zext %count
  %same = copy %wide
  %narrow: i32 = trunc %same
  %seven = copy i64 7
  %unread = mul %wide, 9
  %place = address @pair + 8
  %loaded: i64 = load %place
  %sum = add %wide, %loaded
  %small: i8 = trunc %sum
  %odd: i1 = trunc %small
  branch %odd, wrong, next
wrong:
  return 1
next:
  %merged = phi [entry: %sum]
  call @printf("%d %ld %ld %d %ld %ld\\n", %count, %wide, %same, %narrow, %seven, %merged)
  return 0
}`;

afterEach(() => jest.restoreAllMocks());

test('debug and checked call no allocator, and are verified twice', () => {
  const spies = Object.values(ALLOCATORS).map((allocator) => jest.spyOn(allocator, 'place'));
  const calls = () => spies.flatMap((spy) => spy.mock.calls).length;
  for (const profile of ['debug', 'checked'] as const) {
    const { phases } = compile(dividing(), { profile }).statistics;
    expect(Object.keys(phases)).toEqual(expect.arrayContaining(['verify-placement', 'verify-allocation']));
    expect(() => compile(dividing(), { profile, allocator: 'greedy' })).toThrow('runs no allocator');
  }
  expect(calls()).toBe(0);
  compile(dividing());
  expect(calls()).toBe(1);
});

describe.each(TARGETS)('on %s', (target) => {
  test(
    'checked stops at each fault, says where, and lets the divisions beside them pass',
    async () => {
      const { bytes } = compileToObject(moduleOfC('faults.c', target, '-O0', '-g'), { profile: 'checked' });
      const runs = await runsOf(bytes, target, ...[...FAULTS.keys(), FAULTS.length].map((index) => [`${index}`]));
      FAULTS.forEach((fault, index) => {
        expect(runs[index]).toMatchObject({ signal: 'SIGABRT', stdout: 'before\n' });
        expect(runs[index].stderr).toMatch(new RegExp(`^faults.c:${lineOf('faults.c', `${index}`)}:\\d+: ${fault}\n`));
      });
      expect(runs.at(-1)).toMatchObject({ status: 47, stderr: '' });
    },
    PATIENCE,
  );

  test("a .pir file's fault has its own place, whatever the file is called", async () => {
    const file = '100%s "é".pir';
    const [run] = await runsOf(compileToObject(dividing(file), { target, profile: 'checked' }).bytes, target, []);
    expect(run.stderr.split('\n')[0]).toBe(`${file}:3:3: division by zero`);
  });

  test(
    'a variable with one def has a home of its own, and the code reads what a debugger puts there',
    async () => {
      const { bytes } = compileToObject(parseModule({ file: 'one.pir', text: ONE_DEF }), { target, profile: 'debug' });
      const seen = await debugIn(bytes, target, {
        first: ['advance 10', 'print unread', 'set var same = 2', 'set var narrow = 3', 'set var seven = 4'],
        second: ['set var place = (char *) place - 8', 'next', 'print loaded', 'set var loaded = 40'],
        third: [
          'advance 14',
          'print odd',
          'set var odd = 0',
          'set var count = 6',
          'advance 19',
          'print merged',
          'set var merged = 5',
          'print sum',
          'continue',
        ],
      });
      const printed = (seen.first + seen.second + seen.third).match(/(?<=^\$\d+ = )\w+/gm);
      expect(printed).toEqual(['9', '10', 'true', '41', '41']);
      expect(seen.output).toBe('6 1 2 3 4 5\n');
    },
    PATIENCE,
  );

  test(
    'debug and checked give each source variable the same home, and no two share one',
    async () => {
      const module = moduleOfC('faults.c', target, '-O0', '-g');
      const names = ['count', 'words', 'zero', 'minusOne', 'least', 'leastLong', 'leastWide'];
      const homes = names.map((name) => `print (char *) &${name} - (char *) ${target === 'aarch64' ? '$x29' : '$rbp'}`);
      const offsetsUnder = async (profile) => {
        const seen = await debugIn(compileToObject(module, { profile }).bytes, target, { homes });
        return seen.homes.match(/(?<== )-\d+$/gm);
      };
      const offsets = await offsetsUnder('debug');
      expect(new Set(offsets).size).toBe(names.length);
      expect(await offsetsUnder('checked')).toEqual(offsets);
    },
    PATIENCE,
  );
});

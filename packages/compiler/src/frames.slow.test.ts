import { Random } from '@placement/testing';
import { subjectsOf } from './last-check/subjects.test-support.js';
import { CONFIGURATIONS, outputOf } from './run.test-support.js';

jest.mock('@placement/machine-ir/internal', () => {
  const actual = jest.requireActual('@placement/machine-ir/internal');
  return { ...actual, checkFinished: jest.fn(actual.checkFinished) };
});

const functionOf = (objects: string, body: string, header = '') =>
  `function @f(%c: i1) ${header} {\n${objects}\n${body}\nreturn\n}`;
const TWO = '%a = reserve 512 align 16\n%b = reserve 512 align 16';
const use = (name: string) => `lifetime_start ${name}\ncall @g(${name})\nlifetime_end ${name}\n`;

function offsetsOf(text: string, options): number[] {
  const [{ selected, finished }] = subjectsOf(text, options);
  // A debug build also has a cell for each variable.
  return finished.frame.objectOffsets.filter(
    (_, object) => options.profile === undefined || selected.frame.sizes[object] > 8,
  );
}
const placesIn = (text: string, options): number => new Set(offsetsOf(text, options)).size;

describe.each(['x86_64', 'aarch64'])('%s', (target) => {
  test.each([
    ['one after the other', 1, use('%a') + use('%b')],
    ['in turn in a loop', 1, `loop:\n${use('%a')}${use('%b')}branch %c, loop, done\ndone:`],
    [
      'on two paths, with no ends',
      1,
      'branch %c, l, r\nl:\nlifetime_start %a\ncall @g(%a)\njump on\nr:\nlifetime_start %b\ncall @g(%b)\non:',
    ],
    ['one within the other', 2, `lifetime_start %a\ncall @g(%a)\n${use('%b')}lifetime_end %a`],
    [
      'with an end on one path only',
      2,
      `lifetime_start %a\ncall @g(%a)\nbranch %c, l, on\nl:\nlifetime_end %a\non:\n${use('%b')}`,
    ],
    [
      'with one live round a back edge',
      2,
      `loop:\n${use('%a')}lifetime_start %b\ncall @g(%b)\nbranch %c, loop, done\ndone:`,
    ],
    ['with one that never starts', 2, `call @g(%a)\n${use('%b')}`],
    ['beside a call that returns twice', 2, `call returns_twice @h()\n${use('%a')}${use('%b')}`],
  ])('two objects %s take %i', (_, places, body) => {
    expect(placesIn(functionOf(TWO, body), { target })).toBe(places);
  });

  test('an object that is live on the way to a landing pad keeps its place there', () => {
    const body = `lifetime_start %a\ninvoke @g(%a) to fine unwind pad\npad:\nlanding_pad cleanup\n${use('%b')}call @g(%a)\nunreachable\nfine:\nlifetime_end %a`;
    expect(placesIn(functionOf(TWO, body, 'personality @p'), { target })).toBe(2);
  });

  test.each(['debug', 'checked'])('under %s each has its own', (profile) => {
    expect(placesIn(functionOf(TWO, use('%a') + use('%b')), { target, profile })).toBe(2);
  });

  test('over-aligned objects share too', () => {
    expect(placesIn(functionOf(TWO.replaceAll('16', '64'), use('%a') + use('%b')), { target })).toBe(1);
  });

  test('small objects fill the padding between aligned ones', () => {
    const objects = '%a = reserve 24 align 16\n%b = reserve 24 align 16\n%d = reserve 8\n%e = reserve 8';
    const offsets = offsetsOf(functionOf(objects, 'call @g(%a, %b, %d, %e)'), { target });
    expect(Math.max(...offsets) - Math.min(...offsets)).toBeLessThanOrEqual(56);
  });

  test.each(['debug', 'release'])('under %s the canary lies highest, then arrays, whatever their sizes', (profile) => {
    const objects = '%plain = reserve 300\n%small = reserve 4 near_canary 2\n%large = reserve 9 near_canary 3';
    const text = functionOf(objects, use('%plain') + use('%small') + use('%large'), 'stack_protector');
    const [{ selected, finished }] = subjectsOf(text, { target, profile });
    const { sizes, tiers } = selected.frame;
    const offsetOf = (object: number) => finished.frame.objectOffsets[object];
    const downwards = [tiers.indexOf(4), ...[9, 4, 300].map((size) => sizes.indexOf(size))].map(offsetOf);
    expect(downwards).toEqual([...new Set(downwards)].sort((a, b) => b - a));
  });
});

test.each([
  ['', 32],
  ['stack_protector', 48],
])('on AArch64 a word fills the pair of an odd saved register, but not above a canary: %j', (header, depth) => {
  const text = `function @f(%a: i64) -> i64 ${header} {\n%p = reserve 8\ncall @g(%p)\nreturn %a\n}`;
  expect(subjectsOf(text, { target: 'aarch64' })[0].finished.frame.depth).toBe(depth);
});

/** Each step starts an object and fills it, or checks one and ends it. Lifetimes overlap in any way. */
function randomFunction(random: Random, name: string): string {
  const sizes = Array.from({ length: random.between(2, 40) }, () => random.pick([1, 4, 8, 12, 24, 100, 1000]));
  const lines = sizes.map((size, index) => `%o${index} = reserve ${size} align ${random.pick([1, 4, 8, 16, 32])}`);
  const live = new Set<number>();
  const end = (object: number) => {
    lines.push(`call @verify(%o${object}, ${object}, ${sizes[object]})`, `lifetime_end %o${object}`);
    live.delete(object);
  };
  for (let step = 0; step < 60; step++) {
    const object = random.between(0, sizes.length - 1);
    if (live.size > 0 && (live.has(object) || random.chance(0.4))) end(random.pick([...live]));
    else {
      lines.push(`lifetime_start %o${object}`, `call @memset(%o${object}, i32 ${object}, i64 ${sizes[object]})`);
      live.add(object);
    }
    if (random.chance(0.2)) lines.push(`branch %c, side${step}, on${step}\nside${step}:\ncall @getpid()\non${step}:`);
  }
  [...live].forEach(end);
  return `function @${name}(%c: i1) {\n${lines.join('\n')}\nreturn\n}`;
}

test.each(CONFIGURATIONS)('objects with random lifetimes keep their bytes, with %j', (configuration) => {
  const random = new Random(1, JSON.stringify(configuration));
  const names = Array.from({ length: 15 }, (_, index) => `f${index}`);
  const text = `function @verify(var %at: ptr, %byte: i8, var %left: i64) {
      jump loop
    loop:
      %got: i8 = load %at
      %same = eq %got, %byte
      branch %same, on, wrong
    on:
      %at = address %at + 1
      %left = sub %left, 1
      %more = ne %left, 0
      branch %more, loop, done
    wrong:
      call @puts("overwritten")
    done:
      return
    }
    ${names.map((name) => randomFunction(random, name)).join('\n')}
    function @main() -> i32 {
      ${names.map((name) => `call @${name}(true)`).join('\n')}
      call @puts("done")
      return 0
    }`;
  expect(outputOf(text, configuration)).toBe('done\n');
});

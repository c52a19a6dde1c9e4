import { AllocationError, type Allocator, PlacementBuilder } from '@placement/contracts';
import { computeHints } from '@placement/hints';
import { ModuleError, ModuleValidator, parseModule, printModule, type TargetName, toSsaModule } from '@placement/ir';
import { ALLOCATORS, type ProfileName, TARGETS } from './choices.js';
import { compile, dumpFunctions } from './compile.js';

const TEXT = `declare @work()

function @sum(%count: i64) -> i64 {
  var %index: i64, %total: i64
  %index = copy 0
  %total = copy 1
loop:
  call @work()
  %total = mul %total, %index
  %index = add %index, 1
  %more = slt %index, %count
  branch %more, loop, done
done:
  return %total
}`;
const read = (text = TEXT) => parseModule({ file: 'a.pir', text });

const onTheStack: Allocator = { name: 'stack', place: ({ problem }) => new PlacementBuilder(problem).build() };

test.each(Object.keys(TARGETS) as TargetName[])(
  'compiling for %s leaves the module alone, and repeats exactly',
  (target) => {
    const module = read();
    const { assembly } = compile(module, { target });
    expect(printModule(module)).toBe(printModule(read()));
    expect(compile(module, { target }).assembly).toBe(assembly);
  },
);

test.each([
  ['release', 'linear-scan'],
  ['O2', 'colouring'],
  ['O3', 'greedy'],
] as const)('%s runs %s, and homes mutable locals in registers', (profile, allocator) => {
  const place = jest.spyOn(ALLOCATORS[allocator], 'place');
  const { homes, statistics } = compile(read(), { profile, homes: true });
  expect(place).toHaveBeenCalledTimes(1);
  place.mockRestore();
  expect(statistics.functions).toMatchObject([{ name: 'sum', spills: 0, reloads: 0, slots: 0 }]);
  for (const name of ['count', 'index', 'total']) {
    expect(homes?.[0].values).toContainEqual({ name, homes: [expect.stringMatching(/^(rbx|rbp|r1[2-5])$/)] });
  }
});

test("an allocator of the caller's shows in the homes and the statistics", () => {
  const { homes, statistics } = compile(read(), { allocator: onTheStack, homes: true });
  expect(homes?.[0].values).toContainEqual({ name: 'count', homes: [expect.stringMatching(/^slot \d+$/)] });
  expect(statistics.functions[0].slots).toBeGreaterThanOrEqual(3);
  expect(statistics.functions[0].weightedReloads).toBeGreaterThan(statistics.functions[0].reloads);
});

test("the caller's hints run in place of ours, and their time is charged to that phase", () => {
  let now = 0;
  const hints = (input: Parameters<typeof computeHints>[0]) => {
    now += 7;
    return computeHints(input);
  };
  const { phases } = compile(read(), { hints, clock: () => now }).statistics;
  expect(Object.entries(phases).filter(([, time]) => time > 0)).toEqual([['hints', 7]]);
});

test("a rejected allocation comes out with the function's place, and its cause", () => {
  const allInOne: Allocator = {
    name: 'careless',
    place({ machine, problem }) {
      const homes = new PlacementBuilder(problem);
      for (let value = 0; value < problem.valueCount; value++) homes.setHome(value, machine.registerNamed('rbx'));
      return homes.build();
    },
  };
  const attempt = () => compile(read(), { allocator: allInOne });
  expect(attempt).toThrow(/^a\.pir:3:1: with the allocator `careless`, function `sum`/);
  expect(attempt).toThrow(expect.objectContaining({ cause: expect.any(AllocationError) }));
});

test('the module is validated', () => {
  expect(() => compile(read(TEXT.replace('%total = copy 1', '')))).toThrow(ModuleError);
});

test.each(['fast', 'toString'])('the profile %s is refused by name', (profile) => {
  expect(() => compile(read(), { profile: profile as ProfileName, allocator: 'colouring' })).toThrow(
    `the profile \`${profile}\` is not available; choose from debug, checked, release, O2, O3`,
  );
});

test('the statistics give each reason for a fallback once', () => {
  const place = (input) => {
    for (const reason of ['too large', 'too large', 'too late']) input.noteFallback(reason);
    return onTheStack.place(input);
  };
  const fallbacksOf = (options) => compile(read(), options).statistics.functions[0].fallbacks;
  expect(fallbacksOf({ allocator: { name: 'weary', place } })).toEqual(['too large', 'too late']);
  expect(fallbacksOf({})).toBeUndefined();
});

test('progress is reported as a large module goes by', () => {
  const onProgress = jest.fn();
  const copies = Array.from({ length: 500 }, (_, index) => TEXT.replace(/^.*@sum/s, `function @sum${index}`));
  compile(read([TEXT, ...copies].join('\n')), { onProgress });
  expect(onProgress.mock.calls).toEqual([
    [0, 501],
    [167, 501],
    [334, 501],
  ]);
});

test('each function is read and validated once, and each phase is timed in its turn', () => {
  const module = toSsaModule(read());
  const [bodyOf, check] = [jest.fn(module.bodyOf), jest.spyOn(ModuleValidator.prototype, 'checkFunction')];
  const { assembly, chunks, statistics } = compile({ ...module, bodyOf });
  expect([bodyOf.mock.calls.length, check.mock.calls.length]).toEqual([1, 1]);
  check.mockRestore();
  expect([assembly, chunks.join('')]).toEqual([compile(read()).assembly, assembly]);
  expect(Object.keys(statistics.phases).join(' ')).toMatch(
    /^validate-module parse lower select validate-problem .* finalise last-check print$/,
  );
});

test("a module for a target that isn't built in is refused at its start", () => {
  expect(() => compile(read(`target riscv64\n${TEXT}`))).toThrow(
    /^a\.pir:1:1: this module is for riscv64, which is not/,
  );
});

test("a symbol with the name of a check's message is refused", () => {
  const text = 'data @placement.check.f.0 = i8 1\nfunction @f() {\nunreachable\n}';
  expect(() => compile(read(text), { profile: 'checked' })).toThrow('a.pir:1:1: the checks need the name');
});

describe('a dump', () => {
  test('of SSA has a phi for each mutable local, and reads back', () => {
    const text = dumpFunctions(read(), 'ssa');
    expect(text.match(/= phi/g)).toHaveLength(2);
    expect(text).not.toContain('var ');
    expect(compile(read(`${text}declare @work()`)).statistics.functions).toEqual(compile(read()).statistics.functions);
  });

  test.each([
    ['x86_64', /%total\S* = imulq /],
    ['aarch64', /%total\S* = mul /],
  ])("of %s's machine function has its instructions on named values", (target, multiplication) => {
    expect(dumpFunctions(read(), 'machine', { target })).toMatch(multiplication);
  });

  test('of a machine function quotes the names that are not one word', () => {
    const text = 'internal function @"a\\nb"(%"x, y": i64) -> i64 {\n%"z\\n" = mul %"x, y", %"x, y"\nreturn %"z\\n"\n}';
    const lines = dumpFunctions(read(text), 'machine', { target: 'aarch64' }).split('\n');
    expect(lines).toContain('function "a\\nb"');
    expect(lines).toContain('  %"z\\n" = mul %"z\\n", %"x, y", %"x, y"  <- %"x, y", %"x, y"');
  });

  test('of an unknown stage is refused', () => {
    expect(() => dumpFunctions(read(), 'tokens')).toThrow('choose from ssa, machine');
  });
});

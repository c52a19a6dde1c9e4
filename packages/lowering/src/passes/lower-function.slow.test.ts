import { BUFFER } from './interpreter.test-support.js';
import { BARE, Dice, expectPreserved, instructionsOf, lower, operationsOf, times } from './lowering.test-support.js';

/** Any control flow at all, over mutable locals, fields of a record and outside memory. Fuel makes it end. */
function randomFunction(dice: Dice, unwinds = false): string {
  const count = 2 + dice.below(14);
  const variable = () => `%v${dice.below(4)}`;
  const operand = () => dice.pick([variable(), variable(), `${dice.below(5)}`]);
  const label = () => dice.pick([`b${dice.below(count)}`, `b${dice.below(count)}`, `e${dice.below(count)}`]);
  const place = () => dice.pick(['%record', '%field', '%out']);
  const statement = () =>
    dice.pick([
      `${variable()} = ${dice.pick(['add', 'xor', 'mul', 'sub'])} ${variable()}, ${operand()}`,
      `${variable()} = copy ${operand()}`,
      `${variable()} = load ${place()}`,
      `store ${place()}, ${variable()}`,
    ]);
  const condition = (name: string) => `${name} = ${dice.pick(['ult', 'ne', 'sgt'])} ${variable()}, ${operand()}`;
  const terminator = (id: number) => {
    const [first, second] = [`b${dice.below(count)}`, `b${dice.below(count)}`];
    const junction = dice.pick([
      `and %c${id}, %d${id}`,
      `or %c${id}, %d${id}`,
      `select %c${id}, %d${id}, false`,
      `xor %c${id}, true`,
    ]);
    const pad = () => `p${dice.below(count) % 3}`;
    const rare = [
      `${variable()} = invoke @g(${dice.pick(['%out', '%field'])}, ${variable()}) to ${label()} unwind ${pad()}`,
      `%l${id}: i32 = load %out\n%r${id}: i32 = invoke @g(%out, ${variable()}) to n${id} unwind ${pad()}
       n${id}:\n${variable()} = add %r${id}, %l${id}\njump ${label()}`,
      `${variable()} = assembly "" (out ["r"], in ["r"] ${variable()}) to ${label()} or [${label()}, ${label()}]`,
    ];
    if (unwinds && dice.below(2) === 0) return dice.pick(rare);
    return dice.pick([
      `jump ${label()}`,
      `${condition(`%c${id}`)}\nbranch %c${id}, ${label()}, ${label()} probability ${dice.pick([0.0001, 0.5, 1])}`,
      `${condition(`%c${id}`)}\n${condition(`%d${id}`)}\n%e${id} = ${junction}\nbranch %e${id}, ${label()}, ${label()}`,
      `switch ${variable()}, [${times(5, (value) => `${value + 1}: ${label()}`).join(', ')}] else ${label()}`,
      `${condition(`%c${id}`)}\n%t${id} = select %c${id}, block_address(@f, ${first}), block_address(@f, ${second})
       indirect_jump %t${id}, [${first}, ${second}]`,
    ]);
  };
  const blocks = times(
    count,
    (id) => `e${id}:\njump b${dice.below(count)}
    b${id}:\n%fuel = sub %fuel, 1\n%dry${id} = slt %fuel, 0\nbranch %dry${id}, done, w${id}
    w${id}:\n${times(dice.below(4), statement).join('\n')}\n${terminator(id)}`,
  );
  const pads = () => `p0:\n%x0, ${variable()} = landing_pad cleanup\n${statement()}\njump ${label()}
    p1:\n%x1, %s1 = landing_pad catch null\n${variable()} = add %s1, ${variable()}\njump ${label()}
    p2:\n%x2, %s2 = landing_pad cleanup\nstore %out, ${variable()}\nresume %x2`;
  const words = unwinds ? 'stack_protector personality @p' : '';
  return `function @f(%out: ptr, var %v0: i32, var %v1: i32, var %fuel: i32) -> i32, i32, i32 ${words} {
    var %v2: i32, %v3: i32\n%v2 = copy 1\n%v3 = copy 2
    %record = reserve 8\n%field = address %record + 4\nstore %record, %v0\nstore %field, %v1\nstore %out, %v2\njump b0
    ${blocks.join('\n')}\n${unwinds ? pads() : ''}
    done:\n%last: i32 = load %field\n%sum = add %v2, %v3\nreturn %v0, %sum, %last\n}`;
}

test('random control flow keeps its results', () => {
  const dice = new Dice(1n);
  for (let round = 0; round < 150; round++) {
    expectPreserved(
      randomFunction(dice),
      times(4, () => [BUFFER, dice.bits(3), dice.integer(32), 30n]),
    );
  }
});

test('random control flow with invokes and assembly jumps keeps its results, under each profile', () => {
  const dice = new Dice(2n);
  const debug = { ...BARE, optimise: false, debugInfo: true, variablesInMemory: true };
  for (let round = 0; round < 40; round++) {
    const inputs = times(4, () => [BUFFER, dice.bits(3), dice.integer(32), 30n]);
    expectPreserved(randomFunction(dice, true), inputs, [
      { ...BARE, debugInfo: true },
      { ...BARE, optimise: false },
      debug,
    ]);
  }
});

test('a mutable local keeps its name, and has a phi only where it is live', () => {
  const { definition } = lower(
    `function @f(var %total: i64, %c: i1) -> i64 {
    var %scratch: i64\n%scratch = mul %total, 3\nbranch %c, more, done
    more:\n%scratch = add %scratch, 1\n%total = add %total, %scratch
    done:\nreturn %total\n}`,
    { ...BARE, optimise: false },
  );
  const phis = definition.blocks.flatMap((block) => block.phis);
  expect(phis.map((phi) => definition.locals[phi.result].name)).toEqual(['total.2']);
  expect(definition.locals[definition.parameters[0]].name).toBe('total');
});

test('phis at the targets of several indirect jumps keep their inputs', () => {
  const text = `function @f(%a: i64, %c: i1) -> i64 {
    entry:\n%to = select %c, block_address(@f, one), block_address(@f, two)\nindirect_jump %to, [one, two]
    one:\n%b = add %a, 5\n%big = ugt %b, 9\n%on = select %big, block_address(@f, two), block_address(@f, three)
    indirect_jump %on, [two, three]
    two:\n%r = phi [entry: %a, one: %b]\nreturn %r
    three:\n%s = mul %b, 3\nreturn %s\n}`;
  expectPreserved(text, [
    [1n, 0n],
    [1n, 1n],
    [7n, 1n],
  ]);
});

test('constants fold through branches and phis, and what is left is one block', () => {
  const { definition } = lower(`function @f(%a: i64) -> i64 {
    var %x: i64\n%x = copy 6\n%unused = mul %a, %a\n%c = ult %x, 7\nbranch %c, yes, no
    no:\n%x = copy %a\njump done\nyes:\n%x = mul %x, 7\ndone:\nreturn %x\n}`);
  expect(definition.blocks).toMatchObject([{ phis: [], instructions: [], terminator: { values: [{ value: 42n }] } }]);
});

test('a branch on `and` becomes two branches, each with its compare', () => {
  const { definition } = lower(`function @f(%a: i64, %b: i64) -> i64 {
    %c = ult %a, 7\n%d = ult %b, 9\n%both = and %c, %d\nbranch %both, yes, no\nyes:\nreturn 1\nno:\nreturn 0\n}`);
  const tests = definition.blocks.filter((block) => block.terminator.kind === 'branch');
  expect(tests.map((block) => block.instructions.map((step) => step.kind))).toEqual([['compare'], ['compare']]);
});

test('a tail call is followed by its own return', () => {
  const { definition } = lower(`function @f(%c: i1) -> i64 {
    entry:\nbranch %c, away, done\naway:\n%x: i64 = call tail @g()
    done:\n%r = phi [entry: 0, away: %x]\nreturn %r\n}`);
  expect(definition.blocks.find((block) => block.name === 'away')?.terminator.kind).toBe('return');
});

test('a load sinks to the branch that uses it, but not past a store', () => {
  const entryOf = (between: string) => {
    const { definition } = lower(`function @f(%p: ptr, %c: i1) -> i64 {
      %v: i64 = load %p\n${between}\nbranch %c, yes, no\nyes:\nreturn %v\nno:\nreturn 0\n}`);
    expect(instructionsOf(definition).some((step) => step.kind === 'load')).toBe(true);
    return definition.blocks[0].instructions.map((step) => step.kind);
  };
  expect(entryOf('')).toEqual([]);
  expect(entryOf('store %p, i64 1')).toEqual(['load', 'store']);
});

test('a field that is stored as a float and loaded as an integer keeps its bits', () => {
  const text = `function @f(%a: f64) -> i64 {
    %p = reserve 16\n%q = address %p + 1 * 8\nstore %q, %a\n%r: i64 = load %q\nreturn %r\n}`;
  expectPreserved(text, [[0x4009_21fb_5444_2d18n]]);
  expect(operationsOf(lower(text).definition)).toEqual(['bitcast']);
});

import { lower, times } from '../lowering.test-support.js';

/** Each block calls something, so that none is threaded or merged away. */
function layOut(blocks: Record<string, string>) {
  const body = Object.entries(blocks).map(([name, terminator]) => `${name}:\ncall @g()\n${terminator}`);
  const { definition, frequencies } = lower(`function @f(%c: i1, %p: ptr) {\n${body.join('\n')}\n}`);
  const order = definition.blocks.map((block) => block.name);
  return {
    order,
    frequencyOf: (name: string) => frequencies[order.indexOf(name)],
  };
}

test('a loop that tests at its top is rotated, so its back edge is the conditional branch', () => {
  const { order } = layOut({
    entry: 'jump test',
    test: 'branch %c, body, done',
    body: 'jump test',
    done: 'return',
  });
  expect(order).toEqual(['entry', 'body', 'test', 'done']);
});

test('both arms of an `if` stay inside their loop, which still falls out at its end', () => {
  const { order } = layOut({
    entry: 'jump head',
    done: 'return',
    latch: 'branch %c, head, done',
    left: 'jump latch',
    head: 'branch %c, left, right',
    right: 'jump latch',
  });
  expect([order.slice(0, 2), order.slice(4)]).toEqual([
    ['entry', 'head'],
    ['latch', 'done'],
  ]);
});

test('blocks that end the program, or are said to be rare, come last', () => {
  const { order, frequencyOf } = layOut({
    entry: 'branch %c, fail, head',
    fail: 'unreachable',
    head: 'branch %c, rare, latch probability 0.0005',
    rare: 'branch %c, rare, latch',
    latch: 'branch %c, head, done',
    done: 'return',
  });
  expect(order.slice(0, 4)).toEqual(['entry', 'head', 'latch', 'done']);
  expect(frequencyOf('fail')).toBeLessThan(0.001);
});

test('frequencies multiply in nested loops, and what enters a loop leaves it', () => {
  const { frequencyOf } = layOut({
    entry: 'jump outer',
    outer: 'jump inner',
    inner: 'branch %c, inner, latch probability 0.9',
    latch: 'branch %c, outer, done probability 0.75',
    done: 'return',
  });
  expect(['entry', 'outer', 'inner', 'done'].map((name) => Math.round(frequencyOf(name)))).toEqual([1, 4, 40, 1]);
});

test('a branch on a negated condition sends each target its own share', () => {
  const { order, frequencyOf } = layOut({
    entry: '%not = xor %c, true\nbranch %not, often, seldom probability 0.75',
    seldom: 'return',
    often: 'return',
  });
  expect([frequencyOf('often'), frequencyOf('seldom')]).toEqual([0.75, 0.25]);
  expect(order).toEqual(['entry', 'often', 'seldom']);
});

test('a pointer is seldom null', () => {
  const { order, frequencyOf } = layOut({
    entry: '%none = eq %p, null\nbranch %none, no, yes',
    no: 'return',
    yes: 'return',
  });
  expect(order).toEqual(['entry', 'yes', 'no']);
  expect(frequencyOf('yes')).toBeGreaterThan(frequencyOf('no'));
});

test('loops nested thousands deep are each contiguous, with finite frequencies', () => {
  const depth = 3000;
  const heads = times(depth, (level) => [`h${level}`, `jump ${level + 1 < depth ? `h${level + 1}` : `l${level}`}`]);
  const latches = times(depth, (level) => [
    `l${level}`,
    `branch %c, h${level}, ${level > 0 ? `l${level - 1}` : 'done'}`,
  ]);
  const { order } = layOut(Object.fromEntries([['entry', 'jump h0'], ...heads, ...latches, ['done', 'return']]));
  const inward = heads.map(([name]) => name);
  const outward = latches.map(([name]) => name).reverse();
  expect(order).toEqual(['entry', ...inward, ...outward.slice(1), 'done']);
});

test('the arms of an `if` stand between its test and its join, unless one is seldom run', () => {
  const after = { join: 'branch %c, on, done', on: 'jump done', done: 'return' };
  const orderOf = (blocks: Record<string, string>) => layOut({ ...blocks, ...after }).order.join(' ');
  expect(orderOf({ entry: 'branch %c, join, body probability 0.625', body: 'jump join' })).toBe(
    'entry body join on done',
  );
  expect(orderOf({ entry: 'branch %c, join, body probability 0.95', body: 'jump join' })).toBe(
    'entry join on done body',
  );
  expect(orderOf({ entry: 'branch %c, a, b', a: 'jump join', b: 'jump join' })).toMatch(/^entry . . join on done$/);
});

import { BUFFER } from '../interpreter.test-support.js';
import { BARE, Dice, expectPreserved, instructionsOf, lower, times } from '../lowering.test-support.js';

const PAIRING = { ...BARE, pairsAccesses: (size) => size >= 4 };

function accessesOf(statements: string): string {
  const text = `function @f(%p: ptr, %q: ptr, %x: i64) {\n%r: ptr = address %p + 8\n${statements.replaceAll('; ', '\n')}\nreturn\n}`;
  const kinds = instructionsOf(lower(text, PAIRING).definition).map(({ kind }) => kind);
  return kinds.filter((kind) => kind !== 'address').join(' ');
}

test.each([
  [
    '%a: i64 = load %p; %m = mul %a, %x; %b: i64 = load %r; %s = add %m, %b; store %q, %s',
    'load load binary binary store',
  ],
  ['store %r, %x; %m = mul %x, %x; store %p, %m', 'binary store store'],
  [
    '%a: i64 = load %p; %m = mul %a, %x; store %p, %m; %b: i64 = load %r; store %r, %a; store %q, %b',
    'load load binary store store store',
  ],
  ['%a: i64 = load %p; store %q, %a; %b: i64 = load %r; store %q, %b', 'load store load store'],
  ['store %p, %x; %a: i64 = load %q; store %r, %a', 'store load store'],
])('`%s` becomes `%s`', (statements, kinds) => {
  expect(accessesOf(statements)).toBe(kinds);
});

test('random accesses through two pointers that may overlap keep their meaning', () => {
  const dice = new Dice(1n);
  for (let round = 0; round < 400; round++) {
    const steps = times(10, (index) => {
      const type = dice.pick(['i64', 'i64', 'i64', 'i32']);
      const offset = dice.below(8) === 0 ? dice.below(32) : 8 * dice.below(4);
      const address = `%p${index}: ptr = address ${dice.below(8) === 0 ? '%q' : '%p'} + ${offset}`;
      const access = dice.pick([
        `%v${index}: ${type} = load %p${index}\n%w${index}: i64 = ${type === 'i64' ? 'copy' : 'zext'} %v${index}`,
        `%w${index} = add %s${index}, 1\nstore %p${index}, %w${index}`,
      ]);
      return `${address}\n${access}\n%t${index} = mul %s${index}, 31\n%s${index + 1} = add %t${index}, %w${index}`;
    });
    const text = `function @f(%p: ptr, %q: ptr, %s0: i64) -> i64 {\n${steps.join('\n')}\nreturn %s10\n}`;
    expectPreserved(text, [[BUFFER, BUFFER + 8n, 77n]], [PAIRING]);
  }
});

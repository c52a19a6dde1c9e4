import { Dice, expectPreserved, lower, operationsOf, times } from '../lowering.test-support.js';

/** Case `i` goes to block `targets[i]`. Block 0 is the join itself, so its phi is fed by the switch. */
function switchOver(type: string, values: bigint[], targets: number[], otherwise = 'jump b0'): string {
  const blocks = [...new Set(targets)].filter((target) => target !== 0);
  const inputs = [...(targets.includes(0) ? ['entry: 0'] : []), ...blocks.map((block) => `b${block}: ${block}`)];
  if (otherwise !== 'unreachable') inputs.push('other: -1');
  return `function @f(%x: ${type}) -> i64 {
    entry:\nswitch %x, [${values.map((value, index) => `${value}: b${targets[index]}`).join(', ')}] else other
    other:\n${otherwise}
    ${blocks.map((block) => `b${block}:\njump b0`).join('\n')}
    b0:\n%r: i64 = phi [${inputs.join(', ')}]\nreturn %r\n}`;
}

function terminatorsOf(text: string): string[] {
  return lower(text).definition.blocks.map((block) => block.terminator.kind);
}

test.each([1, 3, 8, 16, 32, 40, 64, 128])('random switches on i%i reach the same blocks', (width) => {
  const dice = new Dice(BigInt(width));
  for (let round = 0; round < 25; round++) {
    const runs = times(1 + dice.below(5), () => {
      const start = dice.pick([dice.integer(width), BigInt(dice.below(40) - 8)]);
      const spread = dice.pick([1, 4, 12, 60]);
      return times(1 + dice.below(12), () => BigInt.asIntN(width, start + BigInt(dice.below(spread))));
    });
    const values = [...new Set(runs.flat())];
    const kinds = dice.pick([1, 2, 3, 20]);
    const targets = values.map(() => dice.below(kinds));
    const around = [0n, ...values].flatMap((value) => [
      value - 1n,
      value,
      value + 1n,
      value + 64n,
      value + (1n << 32n),
    ]);
    expectPreserved(
      switchOver(`i${width}`, values, targets),
      around.map((value) => [value]),
    );
    expectPreserved(
      switchOver(`i${width}`, values, targets, 'unreachable'),
      values.map((value) => [value]),
    );
  }
});

test('dense cases become one range test and a table, and need no test if the default is unreachable', () => {
  const [values, targets] = [times(20, (index) => BigInt(100 + index)), times(20, (index) => index + 1)];
  const tests = (otherwise?: string) =>
    terminatorsOf(switchOver('i32', values, targets, otherwise)).filter(
      (kind) => kind === 'branch' || kind === 'switch',
    );
  expect(tests()).toEqual(['branch', 'switch']);
  expect(tests('unreachable')).toEqual(['switch']);
});

test('scattered cases with one target become a bit test', () => {
  const text = switchOver('i8', [9n, 11n, 13n, 32n], [1, 1, 1, 1]);
  expect(operationsOf(lower(text).definition)).toEqual(['zext', 'compare', 'lshr', 'and', 'compare']);
});

test('sparse cases become a balanced tree', () => {
  const text = switchOver(
    'i32',
    times(256, (index) => BigInt(index * 1000)),
    times(256, (index) => index + 1),
  );
  const { definition, frequencies } = lower(text);
  const branchesRun = definition.blocks.reduce(
    (sum, block, id) => sum + (block.terminator.kind === 'branch' ? frequencies[id] : 0),
    0,
  );
  expect(branchesRun).toBeLessThan(10);
  expect(terminatorsOf(text)).not.toContain('switch');
});

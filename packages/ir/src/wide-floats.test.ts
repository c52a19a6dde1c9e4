import { ModuleBuilder } from './builder/module-builder.js';
import { vector } from './operands.js';

/** Minus 2 to the 60, less 1: no JavaScript number holds it. */
const GIVEN = -(2n ** 60n) - 1n;
const BITS = { f80: 0xc03b_8000_0000_0000_0008n, f128: 0xc03b_0000_0000_0000_0010_0000_0000_0000n };

test.each(['f80', 'f128'] as const)('a bigint keeps its digits as an %s', (type) => {
  const builder = new ModuleBuilder();
  builder.function('f', { returns: type }).define((body) => body.return(GIVEN));
  expect(builder.build().symbols).toMatchObject([{ blocks: [{ terminator: { values: [{ bits: BITS[type] }] } }] }]);
  expect(vector(`v1${type}`, [GIVEN]).lanes).toEqual([BITS[type]]);
});

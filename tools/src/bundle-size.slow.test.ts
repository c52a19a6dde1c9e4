import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';

const root = join(__dirname, '../..');
/** A little above the figure in docs/library/allocating-your-own-instructions.md. Change the two together. */
const MOST_BYTES = 253_000;
const ENTRY = `
  export { allocate } from '@placement/allocate';
  export { Machine, ProblemBuilder } from '@placement/contracts';
  export { linearScan } from '@placement/linear-scan';`;

test('allocate with linear-scan, bundled from the built packages, is small and runs where eval is forbidden', () => {
  const esbuild = join(root, 'node_modules/.bin/esbuild');
  const bundle = execFileSync(esbuild, ['--bundle', '--minify', '--global-name=placement'], {
    input: ENTRY,
    cwd: root,
  });
  expect(bundle.length).toBeLessThanOrEqual(MOST_BYTES);

  const page = { contextCodeGeneration: { strings: false } };
  const { allocate, linearScan, Machine, ProblemBuilder } = runInNewContext(`${bundle}; placement`, {}, page);
  const registers = [{ name: 'r0' }, { name: 'r1' }];
  const machine = new Machine({ name: 'toy', classes: [{ name: 'int', size: 8, registers, order: ['r1'] }] });
  const builder = new ProblemBuilder('identity');
  const value = builder.addValue(0, 8);
  const [use, def] = [0, 2];
  builder.startBlock();
  for (const role of [def, use]) {
    builder.addInstruction(0);
    builder.addOperand(value, role);
  }
  const { allocation } = allocate(machine, builder.build(), { allocator: linearScan });
  expect([allocation.locationOf(0), allocation.locationOf(1)]).toEqual([1, 1]);
  // No other copy of zod is there to lend its messages.
  expect(() => new Machine({ name: 5, classes: [] })).toThrow('name: Invalid input: expected string, received number');
});

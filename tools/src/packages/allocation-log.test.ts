import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inScratchDirectory } from '../system/cache.js';
import { AllocationLog } from './allocation-log.js';

const verdictOn = (ours, left) =>
  inScratchDirectory((directory) => {
    const log = new AllocationLog(directory);
    const write = (name, record) => writeFileSync(join(directory, 'statistics', name), JSON.stringify(record));
    write('first', { functions: Array(ours).fill({}) });
    write('second', { functions: [], leftToLlvm: Array(left).fill({ name: 'tiles', cause: 'it uses AMX' }) });
    return log.verdict();
  });

test('a build passes with 99% of its functions allocated by us, and fails with fewer or with none', () => {
  expect(verdictOn(99, 1)).toBe('we allocated 99 of 100 functions');
  expect(() => verdictOn(98, 1)).toThrow('we allocated 98 of 99 functions, which is under 99%\n  tiles: it uses AMX');
  expect(() => verdictOn(0, 0)).toThrow('0 of 0');
});

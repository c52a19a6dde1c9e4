import { sandbox, SUCCESS } from '../sandbox.test-support.js';

const FAILS_LATE = `import { linearScan } from '@placement/linear-scan';
export default {
  name: 'late',
  place(input) {
    if (['problem110', 'problem153'].includes(input.problem.name)) throw new Error('unlucky');
    return linearScan.place(input);
  },
};`;

test('a sound allocator and split method pass', () => {
  const result = sandbox().placement('fuzz --allocator colouring --split chow --seed 7 --count 60');
  expect(result).toMatchObject({ ...SUCCESS, stdout: '60 cases passed, with the seeds 7 to 66\n' });
});

test('the first failure is saved with the commands that repeat it, whatever the number of threads', () => {
  const box = sandbox({ 'late.ts': FAILS_LATE });
  const [alone, together] = [1, 2].map((jobs) =>
    box.placement(`fuzz --allocator ./late.ts --seed 1 --count 200 --jobs ${jobs}`),
  );
  expect(alone).toMatchObject({ status: 1, stderr: expect.stringMatching(/^The case of seed 110 fails/) });
  expect(together).toEqual(alone);
  expect(box.list()).toEqual([expect.stringMatching(/^fuzz110-\w{8}\.problem$/), 'late.ts']);
  const commands = alone.stderr.match(/^ {2}placement .*/gm);
  expect(commands.map((line) => box.shell(line))).toMatchObject([
    { status: 1, stderr: expect.stringContaining('unlucky') },
    alone,
  ]);
  expect(box.placement('fuzz --allocator ./late.ts --seed 105 --count 5')).toMatchObject(SUCCESS);
});

test.each(['--count 0', '--seed x', '--jobs 1.5'])('%s is wrong usage', (option) => {
  expect(sandbox().placement(`fuzz ${option}`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('whole number'),
  });
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sandbox, SUCCESS } from '../sandbox.test-support.js';

const FILES = {
  'gpu.problem': `machine gpu {
  class v:4(v0..v63, zero) order(v0..v63)
  class two:8(w0..w31(v0..v63))
  class flags:1(c0, c1) unspillable
}
%none:zero, %address:v0 = parameters
%pair:two = load %address
{%x, %y}:two = fetch %none:zero
%less:flags = compare %x, %pair:part(v, 4)
jump -> loop(%y)
loop(%i): %next = step %i, %less, %pair; jump -> loop(%next)
`,
  'first_fit.py': readFileSync(join(__dirname, '../../examples/first_fit.py'), 'utf8'),
  'ssa.ts': `import { linearScan } from '@placement/linear-scan';
export default {
  name: 'ssa',
  wantsSsa: true,
  place(input) {
    if (!input.problem.isSsa()) throw new Error('this is not SSA');
    return linearScan.place(input);
  },
};`,
};

test('built-in allocators and plug-ins place a function on a wide file that overlaps', () => {
  const box = sandbox(FILES);
  const allocators = `'linear-scan,optimal:1,./ssa.ts,exec:python3 first_fit.py'`;
  expect(box.shell(`placement compare gpu.problem --registers 8 --allocators ${allocators}`)).toMatchObject(SUCCESS);
  expect(box.shell(`placement view gpu.problem --allocators ${allocators} -o gpu.html`)).toMatchObject(SUCCESS);
  const round =
    'placement allocate gpu.problem --allocator ./ssa.ts --json > a.json && placement verify gpu.problem a.json';
  expect(box.shell(round)).toMatchObject({ ...SUCCESS, stdout: expect.stringContaining('placed correctly') });
});

test('fuzz draws the features that are asked for, which is all unless it is told', () => {
  const blind = FILES['first_fit.py'].replace('request["units"][register]', '[register]');
  const box = sandbox({ ...FILES, 'blind.py': blind });
  const fuzz = (file, options = '') =>
    box.shell(`placement fuzz --allocator 'exec:python3 ${file}' --count 15 ${options}`);
  expect(fuzz('first_fit.py')).toMatchObject(SUCCESS);
  expect(fuzz('blind.py', '--features none')).toMatchObject(SUCCESS);
  expect(fuzz('blind.py')).toMatchObject({ status: 1, stderr: expect.stringContaining('those registers overlap') });
  expect(box.placement('fuzz --features wide,overlapping')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no feature `overlapping`'),
  });
});

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { launchBrowser } from './system/browser.test-support.js';

const root = join(__dirname, '../..');

test('the register VM runs in Chromium, with the results that it has in Node', async () => {
  const words = [
    'examples/src/register-vm/main.ts',
    '--bundle',
    '--platform=browser',
    '--conditions=@placement/source',
  ];
  const options = { encoding: 'utf8', maxBuffer: Infinity };
  const bundle = execFileSync(join(root, 'node_modules/.bin/esbuild'), words, { ...options, cwd: root });
  const script = `{ const lines = []; console.log = (...words) => lines.push(words.join(' ')); ${bundle}; lines }`;
  const browser = await launchBrowser();
  const lines = await (await browser.newPage()).evaluate(script).finally(() => browser.close());
  expect(lines).toEqual(
    execFileSync(process.execPath, { ...options, input: bundle })
      .trimEnd()
      .split('\n'),
  );
  expect(lines.length).toBeGreaterThanOrEqual(4);
  for (const line of lines) expect(line).toMatch(/"differing":\[\],"threw":[1-9]/);
});

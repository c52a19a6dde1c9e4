/** Follows docs/research/tutorial.md as a new user would, in an empty folder outside the checkout. */
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Tarballs } from './packaging/tarballs.js';
import { run } from './system/commands.js';
import { luaSources } from './system/third-party.js';

const BLOCK = /(?:^Save it as `(.+)`:\n\n)?^```(\w+)\n([^]*?)^```\n(?:\n```output\n([^]*?)^```\n)?/gm;
const SLOWEST_STEP = 600_000;

const written = readFileSync('docs/research/tutorial.md', 'utf8');
// `npm run test:git-install` has installed one package in place of the tarballs, and its names have no `@`.
const gitInstall = process.env.PLACEMENT_GIT_INSTALL;
const page = gitInstall ? written.replace(/^npm install .*\n/m, '').replaceAll("'@placement/", "'placement/") : written;
const blocks = [...page.matchAll(BLOCK)].map(([, file, language, text, output]) => ({ file, language, text, output }));
// The first is for the checkout, and `Tarballs` does its work.
const steps = blocks.slice(1).map((block) => ({ ...block, title: block.file ?? block.text.trim().split('\n').at(-1) }));
// Each step has a shell of its own, where a user has one for all.
const exported = steps.flatMap(({ text }) => text.match(/^export PATH=.*\n/gm) ?? []).join('');
const linesOf = (file) =>
  blocks
    .find((block) => block.file === file)
    .text.trimEnd()
    .split('\n').length;

let tarballs;
let directory;
beforeAll(() => {
  directory = mkdtempSync(join(tmpdir(), 'placement-tutorial-'));
  if (gitInstall) symlinkSync(join(gitInstall, 'node_modules'), join(directory, 'node_modules'));
  else tarballs = new Tarballs();
}, SLOWEST_STEP);
afterAll(() => {
  tarballs?.remove();
  rmSync(directory, { recursive: true, force: true });
});

test('the page keeps its word on sizes, and no block is passed over', () => {
  expect(linesOf('density.ts')).toBeLessThanOrEqual(10);
  expect(linesOf('heaviest.ts')).toBeLessThan(60);
  expect(steps.filter(({ file, language }) => file === undefined && language !== 'sh')).toEqual([]);
});

test.each(steps)(
  '$title',
  ({ file, text, output }) => {
    if (file !== undefined) {
      writeFileSync(join(directory, file), text);
      // A later step compiles the C.
      if (file.endsWith('.c')) return;
      const strictly = ['--noEmit', '--strict', '--module', 'preserve', '--target', 'es2023', '--skipLibCheck'];
      return expect(run([resolve('node_modules/.bin/tsc'), ...strictly, file], { directory })).toBe('');
    }
    const places = [`PACKED=${tarballs?.directory}`, `LUA=${resolve(luaSources())}`];
    const npm = ['npm_config_prefer_offline=true', 'npm_config_audit=false'];
    const printed = run(['env', ...places, ...npm, 'sh', '-ec', exported + text], { directory });
    if (output !== undefined) expect(printed).toBe(output);
    if (text.includes('placement view'))
      expect(readFileSync(join(directory, 'concat.html'), 'utf8')).toContain('heaviest');
    if (text.includes('placement compare lvm.problem'))
      expect(printed).toMatch(/^\d\d functions compared\n[^]*Costs that differ most/);
  },
  SLOWEST_STEP,
);

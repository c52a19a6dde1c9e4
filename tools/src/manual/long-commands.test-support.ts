/** Commands that take minutes, or that change the checkout, are not run. They must exist and take their arguments. */
import { existsSync, readFileSync } from 'node:fs';
import { run } from '../system/commands.js';
import { filesMatching } from './pages.test-support.js';

const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));

/** Starts the script's program, and ends it once it has parsed the words. */
function checkScript(name: string, words: readonly string[]): void {
  expect(Object.keys(scripts)).toContain(name);
  if (words.length === 0) return;
  const [program, stem] = /tools\/dist\/(?:bundle\/)?([\w-]+)\.js$/.exec(scripts[name]) ?? [];
  if (program === undefined || !readFileSync(`tools/src/${stem}.ts`, 'utf8').includes('toolCommand('))
    throw new Error(`nothing checks the arguments of \`npm run ${name}\``);
  const parseOnly = `
    import { Command } from 'commander';
    const { parse } = Command.prototype;
    Command.prototype.parse = function () {
      parse.call(this, ${JSON.stringify(words)}, { from: 'user' });
      process.exit(0);
    };
    await import('./${program}');`;
  run([process.execPath, '--input-type=module', '--eval', parseOnly]);
}

const isOption = (word: string): boolean => word.startsWith('-');

function checkNpm(words: readonly string[]): void {
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  const [verb, ...rest] = words.slice(0, end).filter((word) => !isOption(word));
  if (verb === 'run') checkScript(rest[0], [...rest.slice(1), ...words.slice(end + 1)]);
  else if (verb === 'start' || verb === 'test') checkScript(verb, [...rest, ...words.slice(end + 1)]);
  else run(['npm', verb, '--help']);
}

function checkNpx([program, ...words]: readonly string[]): void {
  expect(existsSync(`node_modules/.bin/${program}`) && program).toBe(program);
  if (program !== 'jest') return;
  const tests = filesMatching('*.test.ts');
  const patterns = words.filter((word, index) => !isOption(word) && words[index - 1] !== '-t');
  expect(patterns.filter((pattern) => !tests.some((test) => RegExp(pattern).test(test)))).toEqual([]);
}

function checkGit([verb, ...words]: readonly string[]): void {
  const known = run(['git', verb, '--git-completion-helper']).match(/--[\w-]+/g) ?? [];
  expect(known).toEqual(expect.arrayContaining(words.flatMap((word) => /^--[\w-]+/.exec(word) ?? [])));
}

export const LONG_COMMANDS: Record<string, (words: readonly string[]) => void> = {
  npm: checkNpm,
  npx: checkNpx,
  git: checkGit,
  '.ci/run': () => run(['bash', '-n', '.ci/run']),
};

/** Follows one page as its reader would, in a scratch folder that looks like the root of a checkout. */
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fromJson } from '@placement/contracts';
import { locate, run } from '../system/commands.js';
import { REAL_PROGRAMS } from '../system/real-programs.js';
import { CLANG, TARGETS } from '../system/toolchain.js';
import { LONG_COMMANDS } from './long-commands.test-support.js';
import type { Block } from './pages.test-support.js';

const BUNDLE = [
  '--bundle',
  '--external:highs',
  '--external:koffi',
  '--loader=ts',
  '--platform=node',
  '--format=esm',
  '--conditions=@placement/source',
];
const PROMISING_LINE = /^(\s*)console\.log\((.*)\); \/\/ (.*)$/gm;
const PRELUDE = `
  import { writeFileSync as savePrinted } from 'node:fs';
  import { createRequire as requireFrom } from 'node:module';
  import { format as formatPrinted } from 'node:util';
  const require = requireFrom(process.cwd() + '/');
  globalThis.printedTexts = [];
  globalThis.recordPrinted = (line, ...values) => (printedTexts[line] ??= formatPrinted(...values));
  process.on('exit', () => savePrinted('.printed', JSON.stringify(printedTexts)));`;
const SUITE = '.cache/suite/x86_64';
/** It takes the place of each real program of `npm run suite`, on which a command would take minutes. */
const SMALL_PROGRAM = 'corpus/cases/lost_copy.c';

/** An ellipsis in the page stands for any text, and a line of one for any lines. */
function expectText(actual: string, shown: string): void {
  const pieces = shown.trimEnd().split(/^ *…$\n?|…/m);
  const pattern = pieces.map((piece) => piece.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('[^]*');
  const text = actual.replace(/ +$/gm, '').trimEnd();
  if (!RegExp(`^${pattern}$`).test(text) && !RegExp(`^${pattern}$`).test(`${text}\n`))
    expect(text).toBe(shown.trimEnd());
}

export class Reader {
  readonly folder = fs.mkdtempSync(join(tmpdir(), 'placement-manual-'));
  readonly environment: NodeJS.ProcessEnv = {
    ...process.env,
    PATH: join(this.folder, '.bin') + delimiter + process.env.PATH,
    PLACEMENT_RESIDENT: 'off',
    XDG_RUNTIME_DIR: this.folder,
  };
  /** Each block has a shell of its own, where a reader has one for all. */
  private settings = 'shopt -s expand_aliases\n';

  constructor() {
    for (const name of ['corpus', 'examples', 'node_modules', 'packages']) fs.symlinkSync(resolve(name), this.at(name));
    const noteCall = (name: string) => `printf '%s\\0' ${name} "$@" $'\\n' >> '${this.at('.long')}'`;
    for (const name of Object.keys(LONG_COMMANDS))
      this.write(name.includes('/') ? name : `.bin/${name}`, `#!/bin/bash\n${noteCall(name)}\n`, 0o755);
    const programs = {
      placement: resolve('packages/cli/bin/placement.js'),
      'placement-cc': resolve('packages/cli/bin/placement-cc'),
      'placement-c++': resolve('packages/cli/bin/placement-c++'),
      clang: locate(CLANG) ?? CLANG,
    };
    for (const [name, path] of Object.entries(programs)) fs.symlinkSync(path, this.at(`.bin/${name}`));
  }

  leave(): void {
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  write(file: string, text: string, mode?: number): void {
    fs.mkdirSync(dirname(this.at(file)), { recursive: true });
    fs.writeFileSync(this.at(file), text, { mode });
  }

  /** Throws unless the block does what the page says. `later` are the blocks that follow it. */
  follow(block: Block, later: readonly Block[] = []): void {
    const { language, remarks, text, file = `example.${language}`, result } = block;
    if (language !== 'sh') this.write(file, text);
    switch (language) {
      case 'ts':
        return this.runTypeScript(text, result);
      case 'sh':
        return this.runShell(text, result);
      case 'pir':
        for (const target of remarks.length > 0 ? remarks : TARGETS)
          this.runShell(`placement compile ${file} --target ${target} --profile debug -o .s; grep -q .debug_info .s`);
        return;
      case 'problem':
        return this.runShell(`placement allocate ${file}`);
      case 'c':
        return this.runShell(`clang -fsyntax-only ${file}`);
      case 'json': {
        const json = JSON.parse(text);
        if ('contract' in json) fromJson(json.contract, json);
        return;
      }
      case 'diagram':
      case 'grammar':
        return;
      default:
        if (!later.some((next) => next.language === 'sh' && next.text.includes(file)))
          throw new Error(`nothing runs this block, whose language is \`${language}\``);
    }
  }

  /** Each line `console.log(x); // text` must print that text the first time that it runs. */
  private runTypeScript(example: string, result?: Block): void {
    const promised: string[] = [];
    const input = example.replace(
      PROMISING_LINE,
      (_, indent, values, text) => `${indent}recordPrinted(${promised.push(text.trim()) - 1}, ${values});`,
    );
    this.write('.example', input);
    const esbuild = [resolve('node_modules/.bin/esbuild'), ...BUNDLE, `--banner:js=${PRELUDE}`];
    run(['sh', '-c', '"$@" < .example > .example.mjs', 'sh', ...esbuild], { directory: this.folder });
    this.execute([process.execPath, '.example.mjs'], result);
    expect(JSON.parse(fs.readFileSync(this.at('.printed'), 'utf8'))).toEqual(promised);
  }

  private runShell(script: string, result?: Block): void {
    if (script.includes(SUITE) && !fs.existsSync(this.at(SUITE))) this.makeSmallSuite();
    this.write('.long', '');
    this.execute(['bash', '-e', '-o', 'pipefail', '-c', this.settings + script], result);
    this.settings += script.match(/^(export|alias) .*\n/gm)?.join('') ?? '';
    for (const call of fs.readFileSync(this.at('.long'), 'utf8').split('\0\n\0').slice(0, -1)) {
      const [name, ...words] = call.split('\0');
      LONG_COMMANDS[name](words);
    }
  }

  private makeSmallSuite(): void {
    const [first, ...others] = REAL_PROGRAMS.map((name) => `${SUITE}/${name}`);
    this.write(`${first}.ll`, run([CLANG, '-O2', '-S', '-emit-llvm', SMALL_PROGRAM, '-o', '-']));
    this.runShell(`placement compile ${first}.ll --emit problem -o ${first}.problem`);
    for (const other of others)
      for (const kind of ['.ll', '.problem']) fs.copyFileSync(this.at(first + kind), this.at(other + kind));
  }

  /** It must succeed and print the `output` block, if any; or fail with the `error` block as its message. */
  private execute([program, ...words]: string[], result?: Block): void {
    const options = { cwd: this.folder, env: this.environment, input: '', maxBuffer: Infinity, timeout: 600_000 };
    const { status, stdout, stderr } = spawnSync(program, words, { ...options, encoding: 'utf8' });
    const mustFail = result?.language === 'error';
    if ((status !== 0) !== mustFail) throw new Error(`it ended with status ${status}\n${stderr}`);
    if (result !== undefined) expectText(mustFail ? stderr : stdout, result.text);
  }

  private at(file: string): string {
    return join(this.folder, file);
  }
}

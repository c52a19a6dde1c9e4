/** Makes what `packages/cli/bin/placement.js` starts. */
import { isAscii } from 'node:buffer';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type BuildOptions } from 'esbuild';
import { filesIn } from './workspace.js';

/** Each finds files beside its own, or serves few commands. */
export const LEFT_OUT_OF_BUNDLE = [
  '@observablehq/plot',
  'csv-stringify',
  'highs',
  'jiti',
  'jsonc-parser',
  'linkedom',
  'synckit',
  'tinypool',
];

const SOURCES = 'packages/cli/src';
const BUNDLE = 'packages/cli/dist/bundle';
const CLIENT = 'packages/cli/bin/client.c';
/** They take the compiler along the paths that most programs take. */
const SAMPLES = ['corpus/programs/collatz.pir', 'corpus/warm-up.ll'];

const SHARED: BuildOptions = {
  bundle: true,
  platform: 'node',
  conditions: ['@placement/source'],
  external: LEFT_OUT_OF_BUNDLE,
  outdir: BUNDLE,
  entryNames: '[name]',
  logLevel: 'warning',
};

/** The form that `loadCommand` runs. What the sources import lazily is in it, but is set up only when asked for. */
const COMMAND: BuildOptions = {
  entryPoints: { command: `${SOURCES}/index.ts` },
  format: 'cjs',
  banner: { js: `(function (require, moduleUrl) { 'use strict'; const module = {};` },
  footer: { js: 'return module.exports; })' },
  define: { 'import.meta.url': 'moduleUrl' },
  alias: {
    'node:child_process': `./${SOURCES}/launch/lazy-child-process.ts`,
    koffi: `./${SOURCES}/launch/koffi-of-jit.ts`,
  },
  supported: { 'dynamic-import': false },
  minifyWhitespace: true,
  // Node prints the line that an uncaught error comes from.
  lineLimit: 120,
};

/** Node starts CommonJS sooner than an ES module. */
const LAUNCHERS: BuildOptions = {
  entryPoints: [`${SOURCES}/launch/launch.ts`, `${SOURCES}/launch/save-bytecode.ts`],
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  banner: { js: `const moduleUrl = require('node:url').pathToFileURL(__filename);` },
  define: { 'import.meta.url': 'moduleUrl' },
};

const WORKERS: BuildOptions = {
  entryPoints: filesIn(SOURCES, /-worker\.ts$/).map((file) => join(SOURCES, file)),
  format: 'esm',
  splitting: true,
};

export async function bundleCommand(): Promise<void> {
  rmSync(BUNDLE, { recursive: true, force: true });
  await Promise.all([COMMAND, LAUNCHERS, WORKERS].map((options) => build({ ...SHARED, ...options })));
  saveBytecode();
  // The client is built at its first use, under a name that changes with its source.
  const digest = createHash('sha256').update(readFileSync(CLIENT)).digest('hex');
  writeFileSync(join(BUNDLE, 'client-name'), `client-${digest.slice(0, 16)}\n`);
}

function saveBytecode(): void {
  if (!isAscii(readFileSync(join(BUNDLE, 'command.js'))))
    throw new Error('the bundle must be ASCII: write other characters as escapes in patterns and raw strings');
  execFileSync(process.execPath, [join(BUNDLE, 'save-bytecode.cjs'), ...SAMPLES], { stdio: 'inherit' });
}

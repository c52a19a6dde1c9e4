import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../system/commands.js';
import { tortureSources } from '../../system/third-party.js';
import { type CSource, llvmIr, peerObject, type Target } from '../../system/toolchain.js';
import type { Subject, Suite, Trial } from '../suite.js';
import { llcPasses, trialOf } from '../trial.js';

const SAMPLE_STEP = 20;
const CONTRARIAN_STEP = 8;

/** A test of built-in functions comes with a `main`, and with a library of its own that watches for calls. */
function companionsOf({ path }: CSource): CSource[] {
  if (!path.includes('/builtins/')) return [];
  const paths = [join(path, '../lib/main.c'), path.replace(/\.c$/, '-lib.c')];
  return paths.map((companion) => ({ path: companion, flags: ['-O0', '-fno-builtin'] }));
}

/** A failure is excused only by asking LLVM about the same IR on the same target. */
function trialBesideLlvm(source: CSource, target: Target): Trial {
  let subject: Subject;
  try {
    const linkWith = companionsOf(source).map((companion) => peerObject(companion, target, 'gcc'));
    subject = { input: llvmIr(source, target), linkWith };
  } catch (error) {
    // clang's own diagnostics alone: a crash or a missing tool is no verdict on the program.
    if (error instanceof Failure && /\.c:\d+:\d+: error: /.test(error.message)) return () => ({ kind: 'outside' });
    throw error;
  }
  const trial = trialOf(subject, target);
  return (configuration, options) => {
    const verdict = trial(configuration, options);
    return verdict.kind === 'failed' && !llcPasses(subject, target) ? { kind: 'outside' } : verdict;
  };
}

/** GCC's execution torture tests, which abort when they are miscompiled. Many fold to nothing at -O2, hence -O0. */
export const torture: Suite = {
  name: 'torture',
  packages: ['xz-utils'],
  fetch: tortureSources,
  cases: () =>
    readFileSync('corpus/torture.txt', 'utf8')
      .trim()
      .split(/\r?\n/)
      .flatMap((line, index) => {
        const [file, ...flags] = line.split(' ');
        return ['O0', 'O2'].map((level) => ({
          program: file.slice(0, -'.c'.length),
          variant: level,
          sampled: index % SAMPLE_STEP === 0,
          contrarian: index % CONTRARIAN_STEP === 0,
          prepare: (target) =>
            trialBesideLlvm({ path: join(tortureSources(), file), flags: [`-${level}`, ...flags] }, target),
        }));
      }),
};

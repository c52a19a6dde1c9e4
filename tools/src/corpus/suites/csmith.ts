import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cached, versionOf } from '../../system/cache.js';
import { Failure, run } from '../../system/commands.js';
import { type AnyTarget, execute, gccFor, link, llvmIr, type Target } from '../../system/toolchain.js';
import type { Suite, Trial } from '../suite.js';
import { trialOf } from '../trial.js';

const PROGRAMS = 500;
const SAMPLE_STEP = 50;
const CONTRARIAN_STEP = 8;
const LEVELS = ['O2', 'O0', 'O1'];
const GENERATOR_FLAGS = ['--max-funcs', '6'];
const HEADERS = ['-I', '/usr/include/csmith'];
const PROMPT_SECONDS = 1;
const EMULATED_SECONDS = 60;
const MOST_REPLACEMENTS = 20;

function generate(seed: number): string {
  return cached(`csmith/seed-${seed}.c`, [versionOf('csmith'), ...GENERATOR_FLAGS], (path) => {
    // csmith leaves a file in its working directory.
    writeFileSync(path, run(['csmith', '--seed', `${seed}`, ...GENERATOR_FLAGS], { directory: dirname(path) }));
  });
}

/** What gcc's build prints: empty if it does not finish in time. */
function gccOutput(source: string, target: AnyTarget, cpuSeconds: number): string {
  const reference = cached('csmith/reference.txt', [source, versionOf(gccFor(target))], (path) => {
    const executable = join(dirname(path), 'program');
    link(['-w', ...HEADERS, source], target, executable);
    const { output, problem } = execute([executable], target, cpuSeconds);
    writeFileSync(path, problem ? '' : output);
  });
  return readFileSync(reference, 'utf8');
}

/** Some programs loop for ever. Seed n gives way to n + 500, n + 1000 and so on, so that no two programs meet. */
function firstPromptProgram(firstSeed: number): string {
  for (let replacements = 0; replacements <= MOST_REPLACEMENTS; replacements++) {
    const source = generate(firstSeed + replacements * PROGRAMS);
    if (gccOutput(source, 'x86_64', PROMPT_SECONDS) !== '') return source;
  }
  throw new Failure(`gcc's build finishes for neither seed ${firstSeed} nor its replacements`);
}

/** The program of a seed, and what it must do on the target. */
export function csmithProgram(seed: number, target: AnyTarget) {
  const path = firstPromptProgram(seed);
  const expected = gccOutput(path, target, EMULATED_SECONDS);
  if (expected === '') throw new Failure(`gcc's build of ${path} does not finish on ${target}`);
  return { source: { path, flags: HEADERS }, expected, cpuSeconds: EMULATED_SECONDS };
}

function prepare(seed: number, level: string, target: Target): Trial {
  const { source, ...demands } = csmithProgram(seed, target);
  return trialOf({ input: llvmIr({ ...source, flags: [`-${level}`, ...source.flags] }, target), ...demands }, target);
}

/** Random programs, each judged by the checksum that gcc's build prints on the same target. */
export const csmith: Suite = {
  name: 'csmith',
  packages: ['csmith', 'libcsmith-dev'],
  cases: () =>
    Array.from({ length: PROGRAMS }, (_, index) => {
      const level = LEVELS[index % LEVELS.length];
      return {
        program: `csmith-${index + 1}`,
        variant: level,
        sampled: index % SAMPLE_STEP === 0,
        contrarian: index % CONTRARIAN_STEP === 0,
        prepare: (target) => prepare(index + 1, level, target),
      };
    }),
};

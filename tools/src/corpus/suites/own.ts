/** The programs in corpus/, each beside the output that it must print. */
import { readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { CLANG, llvmIr } from '../../system/toolchain.js';
import type { Case, Suite } from '../suite.js';
import { expectedOf, trialOf } from '../trial.js';

interface OwnProgram {
  readonly program: string;
  readonly path: string;
}

const CLANGS = ['clang-16', 'clang-19', 'clang-22'] as const;
const LEVELS = ['O0', 'O1', 'O2', 'O3'];
const SAMPLE_STEP = 11;
const CONTRARIAN_STEP = 5;

function programsIn(directory: string): OwnProgram[] {
  return readdirSync(directory)
    .sort()
    .map((file) => parse(file))
    .filter(({ ext }) => ext === '.c' || ext === '.pir')
    .map(({ name, base }) => ({ program: name, path: join(directory, base) }));
}

function fromC(path: string, flags: readonly string[], clang = CLANG): Case['prepare'] {
  const source = { path, flags, includes: ['corpus/programs/common.h'] };
  return (target) => trialOf({ input: llvmIr(source, target, clang), expected: expectedOf(path) }, target);
}

function casesOf({ program, path }: OwnProgram): Case[] {
  const common = { program, sampled: true, contrarian: true };
  if (path.endsWith('.pir')) {
    return [
      { ...common, variant: 'pir', prepare: (target) => trialOf({ input: path, expected: expectedOf(path) }, target) },
    ];
  }
  return ['O0', 'O2'].map((level) => ({
    ...common,
    variant: level,
    prepare: fromC(path, [`-${level}`]),
  }));
}

export const programs: Suite = {
  name: 'programs',
  packages: [],
  cases: () => programsIn('corpus/programs').flatMap(casesOf),
};

export const hardCases: Suite = {
  name: 'cases',
  packages: [],
  cases: () => programsIn('corpus/cases').flatMap(casesOf),
};

/** The hard cases from each clang, level and setting of -g, and our own C programs from the other clangs at -O3. */
export const clangs: Suite = {
  name: 'clangs',
  packages: CLANGS,
  cases: () => {
    const hard = programsIn('corpus/cases')
      .flatMap((own) => CLANGS.flatMap((clang) => LEVELS.map((level) => ({ ...own, clang, level }))))
      .flatMap((each) => [[`-${each.level}`], [`-${each.level}`, '-g']].map((flags) => ({ ...each, flags })));
    const others = programsIn('corpus/programs')
      .filter(({ path }) => path.endsWith('.c'))
      .flatMap((own) => CLANGS.filter((clang) => clang !== CLANG).map((clang) => ({ ...own, clang, flags: ['-O3'] })));
    return [...hard, ...others].map(({ program, path, clang, flags }, index) => ({
      program,
      variant: clang + flags.join(''),
      sampled: index % SAMPLE_STEP === 0,
      contrarian: index % CONTRARIAN_STEP === 0,
      prepare: fromC(path, flags, clang),
    }));
  },
};

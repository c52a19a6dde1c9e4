/** `SHOW_MUTANTS=1` prints the counts by kind. */
import { importLlvm } from '@placement/llvm-import';
import { type CheckSubject, FinishedCodeError, spellLine } from '@placement/machine-ir';
import { checkFinished } from '@placement/machine-ir/internal';
import { Random } from '@placement/testing';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { differs, execute } from './execute.test-support.js';
import { MUTATIONS } from './mutations.test-support.js';
import { subjectsOf } from './subjects.test-support.js';

jest.mock('@placement/machine-ir/internal', () => {
  const actual = jest.requireActual('@placement/machine-ir/internal');
  return { ...actual, checkFinished: jest.fn(actual.checkFinished) };
});

const SEED = Number(process.env.MUTANT_SEED ?? 1);
const WRONG_OF_EACH_KIND = 50;
const MOST_TRIES = 40 * WRONG_OF_EACH_KIND;
const FUEL = 250;
const PROGRAMS = join(__dirname, '../../../../corpus/programs');
const IN_C = ['flags_under_pressure', 'many_arguments', 'phi_rotation', 'float_pairs', 'alloca_chain', 'switch_dense'];
const IN_PIR = ['bytecode_switch', 'collatz', 'fourteen_floats', 'phi_swap', 'sieve', 'three_paths'];

function subjectsFor(target): CheckSubject[] {
  const modules = [
    ...IN_C.map((name) => {
      const words = [`--target=${target}-linux-gnu`, '-O1', '-S', '-emit-llvm', '-o', '-', join(PROGRAMS, `${name}.c`)];
      return importLlvm({ file: name, text: execFileSync('clang-19', words, { encoding: 'utf8' }) });
    }),
    ...[...IN_PIR.map((name) => join(PROGRAMS, `${name}.pir`)), join(__dirname, 'references.pir')].map((file) =>
      readFileSync(file, 'utf8'),
    ),
  ];
  const choices = [{ allocator: 'linear-scan' }, { allocator: 'contrarian' }, { profile: 'debug' }] as const;
  return modules.flatMap((module) => choices.flatMap((choice) => subjectsOf(module, { target, ...choice })));
}

function isRejected(subject: CheckSubject): boolean {
  try {
    checkFinished(subject);
    return false;
  } catch (error) {
    if (!(error instanceof FinishedCodeError)) throw error;
    return true;
  }
}

describe.each([
  { target: 'x86_64', lacks: ['wrongly paired load', 'pair the wrong way round'] },
  { target: 'aarch64', lacks: [] },
])('$target', ({ target, lacks }) => {
  let runs;
  let rows;
  const counts = {};

  beforeAll(() => {
    const subjects = subjectsFor(target);
    rows = [...new Set(subjects.flatMap(({ finished }) => finished.lines.map(({ opcode }) => opcode)))];
    runs = subjects.flatMap((subject) =>
      [SEED, SEED + 1000].map((seed) => ({ subject, seed, right: execute(subject, seed, FUEL) })),
    );
  });

  afterAll(() => {
    if (process.env.SHOW_MUTANTS !== undefined) console.table(counts);
  });

  test.each(Object.keys(MUTATIONS).filter((kind) => !lacks.includes(kind)))(
    'each wrong mutant is rejected: %s',
    (kind) => {
      const { fits, make } = MUTATIONS[kind];
      const random = new Random(SEED, kind);
      const sites = runs.flatMap((run) =>
        run.right.path.flatMap((at, step) =>
          fits(run.subject.finished.lines[at], at, run.subject) ? [{ ...run, at, step }] : [],
        ),
      );
      const count = (counts[kind] = { made: 0, wrong: 0, rejected: 0 });
      const accepted: string[] = [];
      for (let tries = 0; count.wrong < WRONG_OF_EACH_KIND && tries < MOST_TRIES; tries++) {
        const { subject, seed, right, at, step } = random.pick(sites);
        const line = subject.finished.lines[at];
        const finished = make({ subject, at, line, before: right.path.slice(0, step), rows, random });
        if (finished === undefined) continue;
        const mutant = { ...subject, finished };
        count.made++;
        if (!differs(right, execute(mutant, seed, FUEL))) continue;
        count.wrong++;
        if (isRejected(mutant)) count.rejected++;
        else accepted.push(`${subject.selected.problem.name}:${at}:${spellLine(line, subject.instructionSet, '.L')}`);
      }
      expect(accepted).toEqual([]);
      expect(count.rejected).toBe(WRONG_OF_EACH_KIND);
    },
  );
});

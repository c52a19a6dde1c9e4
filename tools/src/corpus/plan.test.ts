import { TARGETS } from '../system/toolchain.js';
import { PROFILES } from './configurations.js';
import { commandToRepeat, objectChecksOf, planJobs, SUITES, unknownPrograms } from './plan.js';

const LATER = ['O3 greedy', 'O2 ssa-colouring', 'debug', 'checked', 'O2 colouring briggs'];
const programsOf = (jobs) => new Set(jobs.map(({ program }) => program));
const settingsOf = (selection) =>
  planJobs({ programs: ['lost_copy'], suite: ['cases'], variant: 'O2', target: 'x86_64', ...selection }).flatMap(
    ({ configurations }) => configurations.map((configuration) => Object.values(configuration).join(' ')),
  );

test('each torture program runs from two levels of IR on two targets', () => {
  const jobs = planJobs({ suite: ['torture'] });
  expect(programsOf(jobs).size).toBe(1708);
  expect(jobs).toHaveLength(1708 * 4);
});

test('the sample holds all of our own programs and the real ones, and part of each other suite', () => {
  for (const suite of ['programs', 'cases']) {
    expect(planJobs({ suite: [suite], sample: true })).toEqual(planJobs({ suite: [suite] }));
  }
  for (const profile of ['release', 'O2'] as const) {
    expect(planJobs({ suite: ['real'], profile, sample: true })).toEqual(planJobs({ suite: ['real'], profile }));
  }
  expect(new Set(planJobs({ sample: true }).map(({ suite }) => suite)).size).toBe(SUITES.length);
});

test('the sample of a large suite shares out the later profiles', () => {
  const jobs = planJobs({ suite: ['torture'], sample: true });
  expect(new Set(jobs.map(({ configurations }) => configurations.at(-1).profile))).toEqual(
    new Set(['O3', 'O2', 'debug', 'checked']),
  );
});

test('the sample checks a few objects, on both targets and under each profile, and the flag checks all', () => {
  const jobs = planJobs({ sample: true }).filter(({ suite }) => suite !== 'llvm' && suite !== 'make');
  const checked = (selection) =>
    objectChecksOf(jobs, selection).flatMap((checks, turn) =>
      jobs[turn].configurations
        .filter((_, index) => checks[index])
        .map(({ profile }) => `${jobs[turn].target} ${profile}`),
    );
  expect(new Set(checked({ sample: true }).flatMap((words) => words.split(' ')))).toEqual(
    new Set([...TARGETS, ...PROFILES]),
  );
  expect(checked({ sample: true }).length).toBeLessThan(100);
  expect(checked({ objects: true })).toHaveLength(jobs.flatMap((job) => job.configurations).length);
  expect(checked({})).toEqual([]);
});

test('the cases share out the split methods, unless one is chosen', () => {
  const methods = (selection) => new Set(planJobs(selection).map(({ configurations }) => configurations.at(-1).split));
  expect(methods({ suite: ['cases'] })).toEqual(new Set(['briggs', 'chow', 'containment', 'passive']));
  expect(settingsOf({ split: 'chow' })).toEqual(['O2 colouring chow']);
});

test('no two jobs have the same command', () => {
  const commands = planJobs({}).flatMap((job) => job.configurations.map((each) => commandToRepeat(job, each)));
  expect(new Set(commands).size).toBe(commands.length);
});

test('an ordinary run takes each profile and each allocator', () => {
  expect(settingsOf({})).toEqual(['release linear-scan', 'O2 colouring', 'release contrarian', ...LATER]);
  expect(settingsOf({ profile: 'O2' })).toEqual(['O2 colouring', 'O2 ssa-colouring']);
});

test('PLACEMENT_ALLOCATOR replaces each allocator under release, and leaves O2 alone', () => {
  expect(settingsOf({ releaseAllocator: 'contrarian' })).toEqual(['release contrarian', 'O2 colouring', ...LATER]);
});

test('the flags of a printed command select one test, whatever PLACEMENT_ALLOCATOR says', () => {
  const flags = { profile: 'release', allocator: 'contrarian' } as const;
  expect(settingsOf({ ...flags, releaseAllocator: 'colouring' })).toEqual(['release contrarian']);
});

test('a name matches whole unless it ends in a star, and one that matches nothing is reported', () => {
  const selection = { programs: ['int128_*', 'switch'] };
  const jobs = planJobs(selection);
  expect([...programsOf(jobs)]).toEqual(['int128_arithmetic', 'int128_conversions', 'int128_shifts']);
  expect(unknownPrograms(selection, jobs)).toEqual(['switch']);
});

import { ALL_FEATURES, randomMachine } from '@placement/testing';
import { upTo } from './editable-allocation.test-support.js';
import { kindsOverUnits, mutantsOf, plainKinds } from './mutants.test-support.js';

let mutants;
beforeAll(() => {
  const seeds = upTo(120).filter((seed) => randomMachine(seed, { features: ALL_FEATURES }).hasOverlap);
  mutants = seeds.flatMap((seed) => mutantsOf(seed, ALL_FEATURES));
});

const wrongOnes = () => mutants.filter(({ fault }) => fault !== undefined);

test.each([...kindsOverUnits, ...plainKinds])(
  'with overlap, the verifier rejects %s wherever it runs wrongly',
  (kind) => {
    const wrong = wrongOnes().filter((mutant) => mutant.kind === kind);
    expect(wrong.length).toBeGreaterThanOrEqual(5);
    expect(wrong.filter(({ isRejected }) => !isRejected)).toEqual([]);
  },
);

test('at least 5,000 mutants are wrong', () => {
  expect(wrongOnes().length).toBeGreaterThanOrEqual(5000);
});

test('unspoilt results pass, and so do some harmless mutants', () => {
  const controls = mutants.filter(({ kind }) => kind === 'unspoilt');
  expect(controls.filter(({ fault, isRejected }) => fault !== undefined || isRejected)).toEqual([]);
  expect(mutants.filter(({ isRejected }) => !isRejected).length).toBeGreaterThan(controls.length + 100);
});

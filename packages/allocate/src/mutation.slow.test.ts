import { upTo } from './editable-allocation.test-support.js';
import { plainKinds, mutantsOf } from './mutants.test-support.js';

let mutants;
beforeAll(() => {
  mutants = upTo(250).flatMap((seed) => mutantsOf(seed));
});

const wrongOnes = () => mutants.filter(({ fault }) => fault !== undefined);

test.each(plainKinds)('the verifier rejects %s wherever the executor finds it wrong', (kind) => {
  const wrong = wrongOnes().filter((mutant) => mutant.kind === kind);
  expect(wrong.length).toBeGreaterThanOrEqual(30);
  expect(wrong.filter(({ isRejected }) => !isRejected)).toEqual([]);
});

test('at least 5,000 mutants are wrong', () => {
  expect(wrongOnes().length).toBeGreaterThanOrEqual(5000);
});

test('it is the spoiling that gets a mutant rejected: unspoilt ones pass, and so do some harmless ones', () => {
  const controls = mutants.filter(({ kind }) => kind === 'unspoilt');
  expect(controls.filter(({ fault, isRejected }) => fault !== undefined || isRejected)).toEqual([]);
  expect(mutants.filter(({ isRejected }) => !isRejected).length).toBeGreaterThan(controls.length + 100);
});

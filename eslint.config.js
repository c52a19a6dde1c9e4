import nx from '@nx/eslint-plugin';
import typescript from 'typescript-eslint';

const floors = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11];
const tests = ['**/*.test.ts', '**/*.test-support.ts'];
const replaceable = 'colouring,contrarian,greedy,linear-scan,optimal,splitting,ssa-colouring,*-emit';
const nodeModules = { regex: '^node:', message: 'This runs in browsers too.' };
const internalEntries = { regex: '/internal$', message: "A user's own allocator or target could not import this." };

/** A package imports only from the floors that `reaches` admits; see docs/project/architecture.md. */
function boundaries(reaches, further = []) {
  const byFloor = floors.map((floor) => ({
    sourceTag: `floor:${floor}`,
    onlyDependOnLibsWithTags: floors.filter((other) => reaches(floor, other)).map((other) => `floor:${other}`),
  }));
  return ['error', { depConstraints: [...byFloor, ...further] }];
}

export default typescript.config(
  { ignores: ['**/dist', '.cache', '.nx', 'reference'] },
  ...typescript.configs.strict,
  {
    plugins: { '@nx': nx },
    rules: {
      eqeqeq: 'error',
      '@nx/enforce-module-boundaries': boundaries(
        (floor, other) => other < floor,
        [
          { sourceTag: 'wing:allocation', onlyDependOnLibsWithTags: ['wing:allocation'] },
          { sourceTag: 'wing:back-end', notDependOnLibsWithTags: ['wing:tools'] },
          { sourceTag: 'role:verifier', onlyDependOnLibsWithTags: ['role:contracts'] },
          { sourceTag: 'role:emitter', notDependOnLibsWithTags: ['role:allocator'] },
          { sourceTag: 'role:seam', notDependOnLibsWithTags: ['role:allocator'] },
        ],
      ),
    },
  },
  {
    files: ['packages/*/src/**/*.ts'],
    ignores: [...tests, 'packages/cli/**'],
    rules: { 'no-restricted-imports': ['error', { patterns: [nodeModules] }] },
  },
  {
    files: [`packages/{${replaceable}}/src/**/*.ts`],
    ignores: tests,
    rules: { 'no-restricted-imports': ['error', { patterns: [nodeModules, internalEntries] }] },
  },
  { files: ['examples/**/*.ts'], rules: { 'no-restricted-imports': ['error', { patterns: [internalEntries] }] } },
  { files: ['packages/cli/bin/placement.js'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  { files: tests, rules: { '@nx/enforce-module-boundaries': boundaries((floor, other) => other <= floor) } },
);

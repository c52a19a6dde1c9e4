/** `VECTOR_SEED=1000 VECTOR_PROGRAMS=100 npx jest -i random-vectors -t x86_64` tries others, and more. */
import { importLlvm } from '@placement/llvm-import';
import { Random } from '@placement/testing';
import { compile } from '../compile.js';
import { type Configuration, outputOfAssembly } from '../run.test-support.js';
import { failuresIn, randomVectorProgram } from './random-vectors.test-support.js';

const SEED = Number(process.env.VECTOR_SEED ?? 0);
const PROGRAMS = Number(process.env.VECTOR_PROGRAMS ?? 12);

let mockRestrict = (options) => options;
jest.mock('@placement/lowering', () => {
  const actual = jest.requireActual('@placement/lowering');
  return {
    ...actual,
    lower: (module, ssa, options) => actual.lower(module, ssa, mockRestrict(options, ssa.header.name)),
  };
});

/** What the target says that it selects. Less makes lowering expand more. */
const ABILITIES = {
  'all its vector steps': (options) => options,
  'a random part of them': (options, name) => ({
    ...options,
    selectsVector:
      options.selectsVector &&
      ((form) => new Random(0, `${name} ${form.operation} ${form.type}`).chance(0.6) && options.selectsVector(form)),
  }),
  none: (options) => ({ ...options, selectsVector: undefined, interleavedAccess: undefined }),
};

const CASES = (['x86_64', 'aarch64'] as const).flatMap((target) => [
  { ability: 'all its vector steps', configuration: { target, profile: 'O3' } },
  { ability: 'all its vector steps', configuration: { target, allocator: 'contrarian' } },
  { ability: 'all its vector steps', configuration: { target, profile: 'checked' } },
  { ability: 'a random part of them', configuration: { target, profile: 'release' } },
]) satisfies { ability: keyof typeof ABILITIES; configuration: Configuration }[];

test.each(
  [...CASES, { ability: 'none', configuration: { target: 'x86_64' } }].map((each, index) => ({ ...each, index })),
)(
  'random vector programs give their known results under $configuration, which selects $ability',
  ({ ability, configuration, index }) => {
    const seeds = Array.from({ length: PROGRAMS }, (_, program) => SEED + index * PROGRAMS + program);
    const { text, checks } = randomVectorProgram(configuration.target, seeds);
    mockRestrict = ABILITIES[ability];
    const { assembly } = compile(importLlvm({ file: 'random.ll', text }), configuration);
    expect(failuresIn(outputOfAssembly(assembly, configuration.target), checks).slice(0, 3)).toEqual([]);
  },
  600_000,
);

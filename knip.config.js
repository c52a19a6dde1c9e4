const IMPORT = /^import [^;]* from '@placement\/[^']*';$/gm;
const tests = 'src/**/*.test.ts';

export default {
  // What index.ts and internal.ts export needs a user too, and an example in the manual is one.
  includeEntryExports: true,
  compilers: { md: (page) => page.match(IMPORT)?.join('\n') ?? '' },
  // The command hands whole packages to plug-ins, which must not count as a use of each name.
  include: ['nsExports', 'nsTypes'],
  // The tests run the system's compilers and emulators, which no manifest lists.
  exclude: ['binaries'],
  // API Extractor demands that each type in a public signature is exported, whether or not anything names it.
  ignoreExportsUsedInFile: { interface: true, type: true },
  ignoreIssues: {
    'packages/*/src/index.ts': ['types', 'nsTypes'],
    // A git install gets the root alone, so it lists what the packages need. manifests.test.ts checks that list.
    'package.json': ['dependencies'],
    // A README's example may use packages that this one does not need.
    'packages/*/README.md': ['unlisted'],
    // The selector reaches `Uxth` and `Sxth` by counting on from their neighbours.
    'packages/aarch64-emit/src/opcodes/operands.ts': ['enumMembers'],
    // Their users load them by path: a pool of threads, the command's bundle and launcher, and TypeDoc.
    '**/{*-worker,launch,koffi-of-jit,lazy-child-process,typedoc-plug-in}.ts': ['exports'],
  },
  workspaces: {
    '.': {
      entry: ['README.md', 'docs/**/*.md'],
      project: ['*.js', 'docs/**/*.md'],
      ignoreDependencies: [
        // With this listed, Nx reads the imports for its graph.
        '@nx/js',
        // Nx and test-main.ts start it.
        'jest',
      ],
    },
    'packages/*': { entry: ['README.md', tests], project: ['src/**/*.{ts,md}'] },
    'packages/cli': {
      entry: [
        'README.md',
        tests,
        'src/**/*-worker.ts',
        'src/launch/{launch,save-bytecode,koffi-of-jit,lazy-child-process}.ts',
      ],
      project: ['src/**/*.{ts,md}'],
      // The bundle holds `optimal`, and leaves its solver out.
      ignoreDependencies: ['highs'],
    },
    examples: { entry: ['src/*/main.ts', tests], project: ['src/**/*.{ts,md}'] },
    tools: {
      entry: ['src/*-{main,worker}.ts', 'src/packaging/typedoc-plug-in.ts', 'src/**/*.md', tests],
      project: ['src/**/*.{ts,md}'],
    },
  },
};

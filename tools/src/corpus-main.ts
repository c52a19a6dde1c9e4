import { Option } from 'commander';
import { allocatorFromEnvironment, ALLOCATORS, PROFILES, SPLIT_METHODS } from './corpus/configurations.js';
import { type Selection, SUITES } from './corpus/plan.js';
import { DEFAULT_TIME_LIMIT, runCorpus, type RunOptions } from './corpus/runner.js';
import { BRIDGE_TARGETS } from './llvm/bridge.js';
import { runTool } from './system/commands.js';
import { positiveInteger, toolCommand } from './system/options.js';

const command = toolCommand('corpus')
  .description('Compiles, runs and judges the corpus. PLACEMENT_ALLOCATOR replaces the allocator of `release`.')
  .argument('[programs...]', 'names, which may end in *')
  .addOption(new Option('--suite <names...>').choices(SUITES.map(({ name }) => name)))
  .option('--variant <name>', 'such as O0, clang-16-O2-g or calling-gcc')
  .addOption(new Option('--target <name>').choices(BRIDGE_TARGETS))
  .addOption(new Option('--profile <name>').choices(PROFILES))
  .addOption(new Option('--allocator <name>', 'run every program through this one alone').choices(ALLOCATORS))
  .addOption(new Option('--split <method>', 'run every program through this one alone').choices(SPLIT_METHODS))
  .option('--sample', 'only what `npm test` runs')
  .option('--objects', 'hold each object beside that of GNU as, and run it under GNU ld and lld')
  .option('--prepare', 'fill the cache with sources, IR and reference output, and compile nothing')
  .option('--fresh', 'link and run even assembly that has passed before')
  .option('--jobs <count>', 'workers (default: one for each core)', positiveInteger)
  .option('--time-limit <seconds>', 'for one program on one target', positiveInteger, DEFAULT_TIME_LIMIT)
  .option('--bail <failures>', 'stop after this many', positiveInteger)
  .parse();

await runTool(async () => {
  const options = command.opts<Selection & RunOptions>();
  const selection = { ...options, programs: command.args, releaseAllocator: allocatorFromEnvironment() };
  const { passed, failed } = await runCorpus(selection, options);
  console.log(`${passed} ${options.prepare ? 'prepared' : 'passed'}, ${failed} failed`);
  return failed === 0;
});

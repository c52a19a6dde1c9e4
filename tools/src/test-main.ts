/** `npm test`: the unit tests, then the samples of the corpus and of the stops in gdb. */
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { allocatorFromEnvironment } from './corpus/configurations.js';
import { runCorpus, selectJobs, setUp } from './corpus/runner.js';
import { reportSampleOfStops } from './debugging/report.js';
import { inScratchDirectory } from './system/cache.js';
import { runTool, runVisibly } from './system/commands.js';
import { requirePackages } from './system/debian.js';

const jestResults = z.object({
  numTotalTests: z.int(),
  numPassedTests: z.int(),
  numRuntimeErrorTestSuites: z.int(),
});

/** A test that was skipped counts as failed, and so does a file that did not load. */
function runJest(): { passed: number; failed: number } {
  return inScratchDirectory((directory) => {
    const file = join(directory, 'results.json');
    const workers = `--maxWorkers=${availableParallelism()}`;
    const succeeded = runVisibly(['node_modules/.bin/jest', workers, '--json', `--outputFile=${file}`]);
    if (!existsSync(file)) return { passed: 0, failed: 1 };
    const results = jestResults.parse(JSON.parse(readFileSync(file, 'utf8')));
    const failed = results.numTotalTests - results.numPassedTests + results.numRuntimeErrorTestSuites;
    return { passed: results.numPassedTests, failed: Math.max(failed, succeeded ? 0 : 1) };
  });
}

await runTool(async () => {
  const selection = { sample: true, releaseAllocator: allocatorFromEnvironment() };
  // First, since some unit tests call clang and qemu too.
  setUp(selectJobs(selection));
  requirePackages(['chromium', 'gdb', 'gdb-multiarch']);
  // The importer's lists are held against these.
  requirePackages(['clang-16', 'clang-22', 'llvm-16-dev', 'llvm-19-dev', 'llvm-22-dev']);
  // `placement cc` links these runtimes.
  requirePackages(['libclang-rt-22-dev', 'libomp-22-dev']);
  // For the riscv64 example, and for DWARF under a linker that shortens code.
  requirePackages(['binutils-riscv64-linux-gnu', 'gcc-riscv64-linux-gnu', 'libc6-dev-riscv64-cross']);
  // For the ARM example.
  requirePackages(['gcc-arm-linux-gnueabihf', 'libc6-dev-armhf-cross', 'qemu-user']);
  const unit = runJest();
  const corpus = await runCorpus(selection);
  const debugging = reportSampleOfStops();
  const parts = [unit, corpus, debugging];
  const [passed, failed] = (['passed', 'failed'] as const).map((key) =>
    parts.reduce((sum, part) => sum + part[key], 0),
  );
  console.log(`${'debugging'.padEnd(12)}${debugging.passed} passed, ${debugging.failed} failed`);
  console.log(`${'unit tests'.padEnd(12)}${unit.passed} passed, ${unit.failed} failed\n`);
  console.log(`${passed} passed, ${failed} failed`);
  return failed === 0;
});

/** `npm run bench:llvm`. */
import { availableParallelism } from 'node:os';
import { Argument, Option } from 'commander';
import { BRIDGE_PACKAGES, BRIDGE_TARGETS } from './llvm/bridge.js';
import { executedTable } from './llvm/executed-table.js';
import { executedBy, type Tally } from './llvm/executed.js';
import { runTool } from './system/commands.js';
import { requirePackages } from './system/debian.js';
import { positiveInteger, toolCommand } from './system/options.js';
import { REAL_PROGRAM_PACKAGES, REAL_PROGRAMS } from './system/real-programs.js';
import { type AnyTarget, TOOLCHAIN_PACKAGES } from './system/toolchain.js';

const ALLOCATORS = 'llvm-greedy,llvm-basic,llvm-pbqp,greedy,ssa-colouring,colouring,linear-scan';

const command = toolCommand('bench:llvm')
  .description("Counts what the real programs execute under our allocators and LLVM's, all on LLVM's instructions.")
  .addArgument(new Argument('[programs...]', 'by default all').choices(REAL_PROGRAMS))
  .addOption(new Option('--target <name>', 'by default each').choices(BRIDGE_TARGETS))
  .option('--allocators <a,b>', 'as for `placement compare`; the first is the baseline', ALLOCATORS)
  .option('--jobs <count>', 'programs at a time (default: one for each core)', positiveInteger)
  .parse();

await runTool(async () => {
  const options = command.opts<{ target?: AnyTarget; allocators: string; jobs?: number }>();
  const allocators = options.allocators.split(/(?<!\\),/);
  const programs = REAL_PROGRAMS.filter((name) => command.args.length === 0 || command.args.includes(name));
  requirePackages([...TOOLCHAIN_PACKAGES, ...BRIDGE_PACKAGES, ...REAL_PROGRAM_PACKAGES]);
  for (const target of BRIDGE_TARGETS.filter((name) => name === (options.target ?? name))) {
    const tallies: Tally[][] = [];
    const waiting = programs.entries();
    const work = async (): Promise<void> => {
      for (const [index, program] of waiting) {
        console.error(`Counting ${program} on ${target}`);
        tallies[index] = await executedBy(allocators, program, target);
      }
    };
    await Promise.all(Array.from({ length: options.jobs ?? availableParallelism() }, work));
    const rows = programs.map((program, index) => ({ program, tallies: tallies[index] }));
    console.log(`### ${target}\n\n${executedTable(allocators, rows)}\n`);
  }
  return true;
});

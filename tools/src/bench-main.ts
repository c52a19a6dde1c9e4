import { availableParallelism, cpus } from 'node:os';
import { Argument, Option } from 'commander';
import { allocationTables } from './bench/allocation.js';
import { badInputTables } from './bench/bad-input.js';
import { codeTables, naiveTables } from './bench/code.js';
import type { Benchmark } from './bench/compilers.js';
import { latencyTables } from './bench/latency.js';
import { libraryTables } from './bench/library.js';
import { methodTables } from './bench/methods.js';
import { phaseTables } from './bench/phases.js';
import { scaleTables } from './bench/scale.js';
import { speedTables } from './bench/speed.js';
import { staticTables } from './bench/static-code.js';
import { runTool } from './system/commands.js';
import { requirePackages } from './system/debian.js';
import { positiveInteger, toolCommand } from './system/options.js';
import { REAL_PROGRAM_PACKAGES, REAL_PROGRAMS, realProgramIr } from './system/real-programs.js';
import { type Target, TARGETS, TOOLCHAIN_PACKAGES } from './system/toolchain.js';

const TABLES = {
  speed: speedTables,
  phases: phaseTables,
  latency: latencyTables,
  // One round is a hundred compiles of huge functions.
  scale: ([{ target }], repeats) => scaleTables(target, Math.ceil(repeats / 3)),
  input: badInputTables,
  library: (_, repeats) => libraryTables(repeats),
  code: codeTables,
  static: staticTables,
  allocation: allocationTables,
  naive: naiveTables,
  methods: methodTables,
} satisfies Record<string, (benchmarks: readonly Benchmark[], repeats: number) => string[]>;
type TableName = keyof typeof TABLES;

const ONLY_ON_REQUEST = ['naive', 'methods'];
const FOR_EACH_TARGET = ['speed', 'static'];
const NEEDING_VALGRIND = ['code', 'naive', 'methods'];

const command = toolCommand('bench')
  .description('Measures the compiler beside llc on the real programs.')
  .addArgument(new Argument('[programs...]', 'by default all').choices(REAL_PROGRAMS))
  .addOption(
    new Option('--tables <names...>')
      .choices(Object.keys(TABLES))
      .default(Object.keys(TABLES).filter((name) => !ONLY_ON_REQUEST.includes(name))),
  )
  .addOption(
    new Option('--target <name>', `by default x86_64, and both for ${FOR_EACH_TARGET.join(' and ')}`).choices(TARGETS),
  )
  .option('--repeats <count>', 'rounds of each timing', positiveInteger, 3)
  .parse();

const { tables, target, repeats } = command.opts<{ tables: TableName[]; target?: Target; repeats: number }>();
const canCount = target === undefined || target === 'x86_64';
if (
  !canCount &&
  command.getOptionValueSource('tables') === 'cli' &&
  tables.some((name) => NEEDING_VALGRIND.includes(name))
)
  command.error('error: counting executed instructions needs valgrind, and so --target x86_64');
const wanted = tables.filter((name) => canCount || !NEEDING_VALGRIND.includes(name));

function targetsFor(name: TableName): readonly Target[] {
  if (target !== undefined) return [target];
  return FOR_EACH_TARGET.includes(name) ? TARGETS : ['x86_64'];
}

await runTool(() => {
  requirePackages([
    ...TOOLCHAIN_PACKAGES,
    ...REAL_PROGRAM_PACKAGES,
    'time',
    ...(wanted.some((name) => NEEDING_VALGRIND.includes(name)) ? ['valgrind' as const] : []),
  ]);
  const chosen = REAL_PROGRAMS.filter((program) => command.args.length === 0 || command.args.includes(program));
  console.log(`${cpus()[0].model}, ${availableParallelism()} cores; Node ${process.version}\n`);
  for (const name of wanted) {
    for (const target of targetsFor(name)) {
      const benchmarks = chosen.map((program) => ({ program, target, input: realProgramIr(program, target) }));
      console.log(`## ${name}, for ${target}\n\n${TABLES[name](benchmarks, repeats).join('\n\n')}\n`);
    }
  }
  return true;
});

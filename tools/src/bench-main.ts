import { availableParallelism, cpus } from 'node:os';
import { Argument, Option } from 'commander';
import { allocationTables } from './bench/allocation.js';
import { badInputTables } from './bench/bad-input.js';
import { codeTables, naiveTables } from './bench/code.js';
import type { Benchmark } from './bench/compilers.js';
import { jitTables } from './bench/jit.js';
import { latencyTables } from './bench/latency.js';
import { libraryTables } from './bench/library.js';
import { methodTables } from './bench/methods.js';
import { phaseTables } from './bench/phases.js';
import { raceTables } from './bench/race.js';
import { registerFileTables } from './bench/register-files.js';
import { residentTables } from './bench/resident.js';
import { scaleTables } from './bench/scale.js';
import { speedTables } from './bench/speed.js';
import { staticTables } from './bench/static-code.js';
import { findDriver } from './race/run-driver.js';
import { runTool } from './system/commands.js';
import { requirePackages } from './system/debian.js';
import { positiveInteger, toolCommand } from './system/options.js';
import { REAL_PROGRAM_PACKAGES, REAL_PROGRAMS, realProgramIr } from './system/real-programs.js';
import { type Target, TARGETS, TOOLCHAIN_PACKAGES } from './system/toolchain.js';

const TABLES = {
  speed: speedTables,
  phases: phaseTables,
  latency: latencyTables,
  resident: (_, repeats) => residentTables(repeats),
  jit: jitTables,
  // One round is a hundred compiles of huge functions.
  scale: ([{ target: each }], repeats): string[] =>
    scaleTables(each, each === (target ?? 'x86_64'), Math.ceil(repeats / 3)),
  input: badInputTables,
  library: (_, repeats) => libraryTables(repeats),
  files: (_, repeats) => registerFileTables(repeats),
  race: (benchmarks, repeats): string[] => raceTables(benchmarks, repeats, findDriver(regalloc2 ?? '')),
  code: codeTables,
  static: staticTables,
  allocation: allocationTables,
  naive: naiveTables,
  methods: methodTables,
} satisfies Record<string, (benchmarks: readonly Benchmark[], repeats: number) => string[]>;
type TableName = keyof typeof TABLES;

const SLOWEST = ['naive', 'methods'] as const;
const ONLY_ON_REQUEST = [...SLOWEST, 'race'];
const FOR_EACH_TARGET = ['speed', 'scale', 'static'];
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
    new Option('--target <name>', `by default x86_64, and both for ${FOR_EACH_TARGET.join(', ')}`).choices(TARGETS),
  )
  .addOption(new Option('--all', 'the default tables, and naive and methods').conflicts('tables'))
  .option('--repeats <count>', 'rounds of each timing', positiveInteger, 3)
  .option('--regalloc2 <driver>', 'adds the race; a built driver, or a folder that holds one')
  .parse();

const { tables, all, target, repeats, regalloc2 } = command.opts<{
  tables: TableName[];
  all?: true;
  target?: Target;
  repeats: number;
  regalloc2?: string;
}>();
const canCount = target === undefined || target === 'x86_64';
if (
  !canCount &&
  command.getOptionValueSource('tables') === 'cli' &&
  tables.some((name) => NEEDING_VALGRIND.includes(name))
)
  command.error('error: counting executed instructions needs valgrind, and so --target x86_64');
if (tables.includes('race') && regalloc2 === undefined) command.error('error: the race needs --regalloc2');
if (regalloc2 !== undefined && target === 'aarch64') command.error('error: the race needs --target x86_64');
const asked = new Set<TableName>([...tables, ...(all ? SLOWEST : [])]);
if (regalloc2 !== undefined) asked.add('race');
const wanted = [...asked].filter((name) => canCount || !NEEDING_VALGRIND.includes(name));

function targetsFor(name: TableName): readonly Target[] {
  if (target !== undefined) return [target];
  return FOR_EACH_TARGET.includes(name) ? TARGETS : ['x86_64'];
}

await runTool(() => {
  // A wrong path must not wait for the other tables to show.
  if (regalloc2 !== undefined) findDriver(regalloc2);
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

import { PROFILES } from '@placement/compiler';
import { Command, CommanderError, Option } from 'commander';
import { chooseProfile, namesOf } from '../build/choices.js';
import { type PhaseNames, type Phases, withPhases } from '../build/phases.js';
import type { Settings } from '../build/translator.js';
import { CC_HELP } from '../cc/help.js';
import { Failure, WRONG_USAGE } from '../failure.js';
import { print } from '../system/print.js';
import { version } from '../version.js';
import { compileFile, type Form, FORMS } from './compile-file.js';
import { addLabCommands } from './lab-commands.js';
import { addLlvmCommand } from './llvm-command.js';
import { addPhaseOptions, addSourceOptions, collect, integerFrom } from './options.js';
import { type SourceOptions, sourceSettingsOf, spread } from './options.js';
import { addResidentCommand } from './resident-command.js';

interface Options extends Omit<Settings, 'clangFlags' | keyof Phases>, PhaseNames, SourceOptions {
  readonly output?: string;
  readonly g?: boolean;
  readonly emit?: Form;
  readonly jit?: boolean;
  readonly L?: string[];
  readonly l?: string[];
}

export async function runProgram(words: readonly string[]): Promise<void> {
  const divider = words[0] === 'run' && words.includes('--') ? words.indexOf('--') : words.length;
  try {
    await describeProgram(words.slice(divider + 1)).parseAsync(words.slice(0, divider), { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw new Failure('', WRONG_USAGE);
  }
}

function describeProgram(programArguments: readonly string[]): Command {
  const program = new Command('placement')
    .description('Compiles .pir, LLVM IR and C to native code, with verified register allocation.')
    // `version()` would want the answer at once, and finding it slows each start.
    .option('-V, --version', 'output the version number')
    .on('option:version', showVersion)
    .configureOutput({ writeOut: print })
    .showHelpAfterError('(add --help for usage)')
    .exitOverride();

  const compile = program
    .command('compile')
    .description('compile one file to GNU assembly, or to an object if the output ends in .o')
    .argument('<file>', 'a .pir, .ll or .c file')
    .option('-o, --output <file>', 'where the result goes; - is standard output')
    .addOption(
      new Option(
        '--emit <form>',
        'ssa is after lowering, machine after selection, problem as the allocator gets it',
      ).choices(FORMS),
    );
  addSharedOptions(compile).action(async (file: string, options: Options) => {
    await compileFile(file, options.output, options.emit, await settingsOf(options));
  });

  const run = program
    .command('run')
    .description('compile, link with libc and libm, and run')
    .usage('[options] <files...> [-- arguments...]')
    .argument('<files...>', '.pir, .ll, .c and assembly files, objects and libraries')
    .option('-l <library>', 'link with a library', collect)
    .option('-L <folder>', 'look for libraries in a folder', collect)
    .option('--jit', 'run it in this process, with no linker');
  addSharedOptions(run).action(async (files: string[], options: Options) => {
    const linkerFlags = [...spread('-L', options.L), ...spread('-l', options.l)];
    const request = { files, assemblySourceFlags: spread('-I', options.I), linkerFlags, programArguments };
    const { runFiles } = await (options.jit ? import('./run-in-process.js') : import('./run-files.js'));
    await runFiles(request, await settingsOf(options));
  });

  for (const driver of ['cc', 'c++']) {
    program
      .command(driver)
      .description(`stand in for ${driver} in a Makefile`)
      .configureHelp({ formatHelp: () => CC_HELP });
  }
  addResidentCommand(program);
  addLlvmCommand(program);
  addLabCommands(program);
  return program;
}

function showVersion(): never {
  print(`${version()}\n`);
  throw new CommanderError(0, 'commander.version', '');
}

function addSharedOptions(command: Command): Command {
  command.option('--profile <name>', `${namesOf(PROFILES)} (default: release)`, chooseProfile);
  return addSourceOptions(addPhaseOptions(command, "the profile's"))
    .option('--stats <file>', 'write time by phase, and spills, reloads and moves by function, as JSON')
    .option('--jobs <number>', 'spread a large module over this many threads', integerFrom(1), 1)
    .option('--homes', 'show where each named value lives')
    .option('-g', 'write DWARF debug information, as debug and checked always do');
}

function settingsOf(options: Options): Promise<Settings> {
  return withPhases({ ...options, debugInfo: options.g, ...sourceSettingsOf(options) });
}

/** Each command loads its code when it runs, so that a compile doesn't pay for the lab. */
import { type Command, Option } from 'commander';
import { USUAL_ALLOCATOR } from '../build/phases.js';
import type { AllocateRequest } from '../lab/allocate-file.js';
import type { CompareRequest } from '../lab/compare-request.js';
import type { FuzzRequest } from '../lab/fuzz-strategy.js';
import type { ViewRequest } from '../lab/view-request.js';
import { ALLOCATOR_VIA_LLVM } from '../llvm/names.js';
import {
  addEitherWayOptions,
  addPhaseOptions,
  addWeightsAndSplit,
  checkedForWay,
  collect,
  integerFrom,
  integerList,
} from './options.js';

export function addLabCommands(program: Command): void {
  addPhaseOptions(program.command('allocate'), USUAL_ALLOCATOR)
    .description('allocate the functions of a .problem file, and print the result')
    .argument('<file>', 'a .problem file; - is standard input')
    .option('--function <name>', 'allocate this function alone')
    .option('--json', 'print JSON')
    .action(async (file: string, request: AllocateRequest) => {
      await (await import('../lab/allocate-file.js')).allocateFile(file, request);
    });

  program
    .command('verify')
    .description('check a Placement that was made elsewhere')
    .argument('<problem>', 'a .problem file')
    .argument('<placement>', 'the JSON of a Placement, or what `allocate --json` prints; - is standard input')
    .option('--function <name>', 'the function to check, if the file has several')
    .action(async (problem: string, placement: string, options: { function?: string }) => {
      (await import('../lab/verify-file.js')).verifyFile(problem, placement, options.function);
    });

  addPhaseOptions(program.command('fuzz'), USUAL_ALLOCATOR)
    .description('try an allocator on random Problems, and reduce the first failure')
    .option('--seed <number>', 'the seed of the first case', integerFrom(0), 1)
    .option('--count <number>', 'how many cases to try', integerFrom(1), 1000)
    .option('--features <a,b>', 'what the Machines and Problems may have, or none; by default all')
    .option('--jobs <number>', 'how many threads to use', integerFrom(1), 1)
    .action(async (request: FuzzRequest) => {
      await (await import('../lab/fuzz-strategy.js')).fuzzStrategy(request);
    });

  const compare = program
    .command('compare')
    .description('score allocators side by side')
    .argument('<files...>', '.problem, .pir, .ll and .c files')
    .requiredOption(
      '--allocators <a,b>',
      'each as NAME[+PARAMETER=VALUE][+weights=FILE][+split=METHOD][+frequencies=measured]; the first is the baseline',
      collect,
    )
    .option('--registers <numbers>', 'shrink each register class to this many; 6..16 or 6,8,12 is a sweep', integerList)
    .option('--sweep <name=a,b>', "compare once for each value of an allocator's or a plug-in's parameter", collect)
    .addOption(
      new Option('--frequencies <kind>', 'what the allocators know of how often blocks run').choices([
        'guessed',
        'measured',
      ]),
    )
    .option('--max-values <number>', 'leave out the functions with more values', integerFrom(1))
    .option('--spilling', `leave out the functions in which ${USUAL_ALLOCATOR} spills nothing`)
    .option('--repeat <number>', 'allocate each function this often, for the spread of the time', integerFrom(1), 1)
    .option('--seed <number>', 'the seed for allocators that draw at random', integerFrom(0), 1)
    .option('--count', 'run each file once, and count the spills, reloads and moves that are executed')
    .option('--execute', 'build and run each file, and count the instructions that it executes')
    .option('--time <runs>', 'build each file under each allocator, and time this many runs', integerFrom(1))
    .option('--args <words>', "the program's arguments")
    .option('--train-args <words>', 'its arguments in the run that measures frequencies (default: --args)')
    .option(
      '--measure <a,b>',
      "what a sweep's tables and a plot show, such as executed.reloads or allocationTime",
      collect,
    )
    .option('--plot <file>', 'draw the measures as SVG')
    .option('--totals <file>', 'write CSV with a row for each file, allocator and measure')
    .option('--json <file>', 'write all figures, with what it takes to repeat them')
    .option('--csv <file>', 'write a row for each function and allocator');
  addEitherWayOptions(addWeightsAndSplit(compare)).action(async (files: string[], options: CompareRequest) => {
    const request = checkedForWay(options);
    const { compareFiles } = await import('../lab/compare-files.js');
    if (request.via)
      await compareFiles(files, request, (await import('../llvm/compare/compare-via-llvm.js')).wayViaLlvm(request));
    else await compareFiles(files, request, (await import('../lab/own/own-way.js')).ownWay(request));
  });

  const view = program
    .command('view')
    .description("draw one function's allocation as a web page")
    .argument('<file>', 'a .problem, .pir, .ll or .c file')
    .requiredOption('-o, --output <file>', 'the page to write; - is standard output')
    .option('--function <name>', 'the function to draw, if the file has several')
    .addOption(
      new Option('--allocators <a,b>', 'draw these side by side, named as for compare')
        .argParser(collect)
        .conflicts('allocator'),
    )
    .option('--registers <number>', 'shrink each register class to this many', integerFrom(1));
  addEitherWayOptions(addPhaseOptions(view, `${USUAL_ALLOCATOR}, or ${ALLOCATOR_VIA_LLVM} with --via llvm`)).action(
    async (file: string, request: ViewRequest) => {
      await (await import('../lab/view-file.js')).viewFile(file, checkedForWay(request));
    },
  );
}

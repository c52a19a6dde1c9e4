import { type Command, Option } from 'commander';
import { chooseTargetViaLlvm, namesOf } from '../build/choices.js';
import { type PhaseNames, withPhases } from '../build/phases.js';
import type { LlvmRequest } from '../llvm/llvm-file.js';
import { ALLOCATOR_VIA_LLVM, TARGETS_VIA_LLVM } from '../llvm/names.js';
import { addClangOptions, addLlvmOptions, addPhaseOptions, type SourceOptions, sourceSettingsOf } from './options.js';

interface Options extends Pick<LlvmRequest, 'output' | 'emit' | 'stats'>, PhaseNames, SourceOptions {
  readonly g?: boolean;
}

export function addLlvmCommand(program: Command): void {
  const forms = ['assembly', 'object', 'problem'];
  const command = program
    .command('llvm')
    .description('compile one file with llc, but for allocation, which is ours')
    .argument('<file>', 'a .ll, .c or .cpp file')
    .requiredOption('-o, --output <file>', 'where the result goes; - is standard output')
    .addOption(
      new Option('--emit <form>', 'by default an object if the name ends in .o, else assembly').choices(forms),
    );
  addClangOptions(addPhaseOptions(command, ALLOCATOR_VIA_LLVM), namesOf(TARGETS_VIA_LLVM), chooseTargetViaLlvm);
  addLlvmOptions(command)
    .option('--stats <file>', 'write time by phase, and spills, reloads and moves by function, as JSON')
    .option('--verify-machineinstrs', 'have llc check its machine code after each later pass too')
    .option('-g', 'have clang write debug information')
    .action(async (file: string, options: Options) => {
      const { allocator = ALLOCATOR_VIA_LLVM, g: debugInfo } = options;
      const request = await withPhases({ ...options, allocator, debugInfo, ...sourceSettingsOf(options) });
      (await import('../llvm/llvm-file.js')).llvmFile(file, request);
    });
}

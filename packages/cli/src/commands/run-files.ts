import { checkNotEmpty, faultOfUnknown, inputNamed, isCPlusPlus } from '../build/input.js';
import { ObjectMaker } from '../build/objects.js';
import { type Settings, Translator } from '../build/translator.js';
import { Failure, wrongUsage } from '../failure.js';
import { checkDistinct } from '../system/distinct-outputs.js';
import { endWith, Executor, type Outcome } from '../system/execute.js';
import { printAside } from '../system/print.js';
import { Scratch } from '../system/scratch.js';
import { runTool, systemDriver } from '../system/tools.js';
import { hasRawBytes } from '../system/words.js';

export interface RunRequest {
  readonly files: readonly string[];
  readonly assemblySourceFlags: readonly string[];
  readonly linkerFlags: readonly string[];
  readonly programArguments: readonly string[];
}

export async function runFiles(request: RunRequest, settings: Settings): Promise<void> {
  const { files, assemblySourceFlags, linkerFlags, programArguments } = request;
  checkRequest(request, settings);
  const inputs = files.map(inputNamed);
  const translator = new Translator(inputs, settings);
  const scratch = new Scratch();
  let executor: Executor | undefined;
  let outcome: Outcome;
  try {
    const maker = new ObjectMaker(translator, scratch, { assemblySourceFlags, debugInfo: settings.debugInfo });
    const objects: string[] = [];
    for (const input of inputs) objects.push(await maker.objectOf(input));
    // Standard output is the program's.
    translator.writeReports(printAside);
    executor = new Executor();
    const program = scratch.pathFor('program');
    const driver = systemDriver(translator.target, inputs.some(isCPlusPlus) ? 'c++' : 'cc');
    runTool(driver, [...objects, ...linkerFlags, ...maker.libraries, '-lm', '-o', program]);
    outcome = await executor.execute(program, programArguments, translator.target);
  } finally {
    executor?.close();
    scratch.remove();
  }
  endWith(outcome);
}

export function checkRequest({ files, programArguments }: RunRequest, { stats, plugInFiles }: Settings): void {
  for (const file of files) {
    checkNotEmpty(file);
    const fault = faultOfUnknown(inputNamed(file));
    if (fault !== undefined) throw new Failure(fault);
  }
  checkDistinct({ '--stats': stats }, [...files, ...plugInFiles]);
  const raw = programArguments.find(hasRawBytes);
  if (raw !== undefined) {
    throw wrongUsage(`${raw}: an argument that is not UTF-8 is not supported; build the program with \`placement cc\``);
  }
}

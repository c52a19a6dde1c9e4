/** `run --jit`. */
import { parse, resolve } from 'node:path';
import { forThisProcess, runMain, type Unit } from '@placement/jit';
import { inputNamed, isForClang, isIr } from '../build/input.js';
import { type Settings, Translator } from '../build/translator.js';
import { Failure, wrongUsage } from '../failure.js';
import { isFile } from '../system/files.js';
import { printAside } from '../system/print.js';
import { hostTarget } from '../system/tools.js';
import { checkRequest, type RunRequest } from './run-files.js';

const SHARED_LIBRARY = /\.so(?:\.\d+)*$/;
/** The JIT has these anyway, and the files of their names are scripts for a linker. */
const SYSTEM_LIBRARY = /^(?:c|m|dl|rt|pthread|util|atomic|gcc_s|stdc\+\+)$/;

export async function runFiles(request: RunRequest, settings: Settings): Promise<void> {
  const { files, linkerFlags, programArguments } = request;
  checkRequest(request, settings);
  if ((settings.jobs ?? 1) > 1) throw wrongUsage('--jit compiles on one thread, so it takes no --jobs');
  const inputs = files.filter((file) => !SHARED_LIBRARY.test(file)).map(inputNamed);
  const unsuited = inputs.find((input) => !isIr(input) && !isForClang(input));
  if (unsuited !== undefined)
    throw new Failure(`${unsuited.file}: --jit takes .pir, .ll, C, C++ and shared libraries; run this without --jit`);
  if (inputs.length === 0) throw wrongUsage('--jit needs a file to compile');
  const translator = new Translator(inputs, settings);
  if (translator.target !== hostTarget())
    throw wrongUsage(`--jit runs code for ${hostTarget()} alone; run ${translator.target}'s without --jit`);
  const units: Unit[] = [];
  for (const input of inputs) units.push(await translator.encodePrepared(input, forThisProcess));
  translator.writeReports(printAside);
  // What a full pipe has not yet taken would never be written.
  await new Promise((resolve) => process.stderr.write('', resolve));
  const libraries = [
    ...files.filter((file) => SHARED_LIBRARY.test(file)).map((file) => resolve(file)),
    ...namedBy(linkerFlags),
  ];
  try {
    runMain(units, [parse(inputs[0].file).name, ...programArguments], libraries);
  } catch (error) {
    throw error instanceof RangeError ? new Failure(`placement: ${error.message}`) : error;
  }
}

function namedBy(linkerFlags: readonly string[]): string[] {
  const valuesOf = (flag: string) =>
    linkerFlags.filter((_, index) => index % 2 === 1 && linkerFlags[index - 1] === flag);
  const names = valuesOf('-l').filter((name) => !SYSTEM_LIBRARY.test(name));
  return names.map((name) => {
    const file = name.startsWith(':') ? name.slice(1) : `lib${name}.so`;
    return (
      valuesOf('-L')
        .map((folder) => resolve(folder, file))
        .find(isFile) ?? file
    );
  });
}

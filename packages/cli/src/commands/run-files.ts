import { checkNotEmpty, inputNamed } from '../build/input.js';
import { ObjectMaker } from '../build/objects.js';
import { type Settings, Translator } from '../build/translator.js';
import { endWith, execute, type Outcome } from '../system/execute.js';
import { checkDistinct, Scratch } from '../system/files.js';
import { printAside } from '../system/print.js';

export async function runFiles(
  files: readonly string[],
  linkerFlags: readonly string[],
  programArguments: readonly string[],
  settings: Settings,
): Promise<void> {
  files.forEach(checkNotEmpty);
  if (settings.stats !== undefined) checkDistinct(settings.stats, [...files, ...settings.plugInFiles]);
  const inputs = files.map(inputNamed);
  const translator = new Translator(inputs, settings);
  const scratch = new Scratch();
  let outcome: Outcome;
  try {
    const maker = new ObjectMaker(translator, scratch);
    const objects: string[] = [];
    for (const input of inputs) objects.push(await maker.objectOf(input));
    // Standard output is the program's.
    translator.writeReports(printAside);
    outcome = await execute(
      maker.link([...objects, ...linkerFlags, ...maker.libraries, '-lm']),
      programArguments,
      translator.target,
    );
  } finally {
    scratch.remove();
  }
  endWith(outcome);
}

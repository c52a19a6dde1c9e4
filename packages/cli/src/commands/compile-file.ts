import type { SelectedProblem } from '@placement/compiler';
import { type Machine, printProblem } from '@placement/contracts';
import { checkNotEmpty, type Input, inputNamed, isForClang, isIr } from '../build/input.js';
import { ObjectMaker } from '../build/objects.js';
import { type Settings, Translator } from '../build/translator.js';
import { Failure, wrongUsage } from '../failure.js';
import { checkDistinct } from '../system/distinct-outputs.js';
import { isStandardOutput, writeOutput } from '../system/output.js';
import { print, printAside } from '../system/print.js';
import { Scratch } from '../system/scratch.js';

export const FORMS = ['assembly', 'object', 'ssa', 'machine', 'problem'] as const;
export type Form = (typeof FORMS)[number];

export async function compileFile(
  file: string,
  output: string | undefined,
  form: Form | undefined,
  settings: Settings,
): Promise<void> {
  const emit = form ?? (output?.endsWith('.o') ? 'object' : 'assembly');
  const outputs = [output, settings.stats].filter((name) => name !== undefined);
  if (outputs.length === 0 && !settings.homes)
    throw wrongUsage('name the output with -o FILE, or -o - for standard output');
  if (emit !== 'assembly' && emit !== 'object' && (settings.homes || settings.stats !== undefined))
    throw wrongUsage(`--emit ${emit} stops before allocation, so there is nothing for --homes or --stats to show`);
  checkNotEmpty(file);
  const input = inputNamed(file);
  if (!isIr(input) && !isForClang(input))
    throw new Failure(`${file}: the name must end in .pir, .ll, .c or .cpp, to say what it holds`);
  checkDistinct({ '-o': output, '--stats': settings.stats }, [file, ...settings.plugInFiles]);

  const translator = new Translator([input], settings);
  const contents = await contentsOf(translator, input, emit);
  translator.writeReports(outputs.some(isStandardOutput) ? printAside : print);
  if (output !== undefined) writeOutput(output, contents);
}

async function contentsOf(translator: Translator, input: Input, emit: Form) {
  if (emit === 'assembly') return translator.translate(input);
  if (emit !== 'object') {
    return translator.withModule(input, (module) =>
      emit === 'problem' ? printProblems(input.file, translator.problemsOf(module)) : translator.dump(module, emit),
    );
  }
  const scratch = new Scratch();
  try {
    return await new ObjectMaker(translator, scratch, {}).bytesOf(input);
  } finally {
    scratch.remove();
  }
}

/** A function that needs a frame pointer may have another Machine than its neighbours. */
export function printProblems(file: string, selected: readonly Pick<SelectedProblem, 'machine' | 'problem'>[]): string {
  if (selected.length === 0) throw new Failure(`${file}:1:1: this file defines no function, so it gives no Problem`);
  const machines = [...new Set(selected.map(({ machine }) => machine))];
  const problemsFor = (machine: Machine) =>
    selected.filter((each) => each.machine === machine).map(({ problem }) => problem);
  return machines.map((machine) => printProblem(machine, problemsFor(machine))).join('\n');
}

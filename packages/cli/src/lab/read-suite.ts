import { createHash } from 'node:crypto';
import { extname } from 'node:path';
import { validateProblem } from '@placement/contracts';
import type { AnyModule } from '@placement/ir';
import type { Subject } from '@placement/lab';
import type { LlvmTarget } from '@placement/llvm-bridge';
import { chooseTargetViaLlvm } from '../build/choices.js';
import { checkNotEmpty, inputNamed, isForClang, isIr, readSource } from '../build/input.js';
import { Translator } from '../build/translator.js';
import { type SourceOptions, sourceSettingsOf } from '../commands/options.js';
import { Failure, wrongUsage } from '../failure.js';
import { readInput } from '../system/files.js';
import { inFunction, parseProblemFile } from './problem-file.js';

/** The functions of one input file. */
export interface Suite {
  readonly file: string;
  readonly subjects: readonly Subject[];
  /** A `.problem` file has none. */
  readonly program?: { readonly module: AnyModule; readonly target: LlvmTarget };
}

export type Runnable = Required<Suite>;

/** `option` is the one that asks for a run. */
export function runnable({ file, subjects, program }: Suite, option: string): Runnable {
  if (program === undefined)
    throw wrongUsage(`${option} needs programs, but ${file} holds Problems, which have no code`);
  if (subjects.some(({ problem }) => problem.name === 'main')) return { file, subjects, program };
  throw new Failure(`${file}: ${option} runs each file as a whole program, but this one has no \`main\``);
}

function holdsProblems(file: string): boolean {
  return extname(file).toLowerCase() === '.problem';
}

/** Reads a `.problem` file, or selects the instructions of a `.pir`, `.ll` or `.c` file. */
export function readSuite(file: string, options: SourceOptions, bindsVariables = false): Suite {
  checkNotEmpty(file);
  if (holdsProblems(file)) return { file, subjects: readProblems(file) };
  const input = inputNamed(file);
  if (!isIr(input) && !isForClang(input)) {
    throw new Failure(`${file}: the name must end in .problem, .pir, .ll or .c, to say what it holds`);
  }
  const translator = new Translator([input], {
    ...sourceSettingsOf(options),
    plugInFiles: [],
    debugInfo: bindsVariables,
  });
  return translator.withModule(input, (module) => ({
    file,
    subjects: translator
      .problemsOf(module, bindsVariables && module.debug !== undefined)
      .map((selected) => ({ file, ...selected })),
    program: { module, target: chooseTargetViaLlvm(translator.target) },
  }));
}

function readProblems(file: string): Subject[] {
  const parsed = parseProblemFile(readSource(file));
  return parsed.problems.map((problem) => {
    const machine = parsed.machineOf(problem);
    inFunction(parsed, problem, () => validateProblem(machine, problem));
    return { file, machine, problem };
  });
}

export function hashOf(file: string): string {
  return createHash('sha256').update(readInput(file)).digest('hex');
}

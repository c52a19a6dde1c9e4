/** `placement llvm`. */
import { extname } from 'node:path';
import { checkNotEmpty, type Input, inputNamed, isForClang, isIr } from '../build/input.js';
import { printProblems } from '../commands/compile-file.js';
import { Failure, wrongUsage } from '../failure.js';
import { checkDistinct } from '../system/distinct-outputs.js';
import { writeOutput } from '../system/output.js';
import { type LlvmSettings, LlvmTranslator } from './llvm-translator.js';

export interface LlvmRequest extends LlvmSettings {
  readonly output: string;
  readonly emit?: 'assembly' | 'object' | 'problem';
}

export function llvmFile(file: string, request: LlvmRequest): void {
  const { output, stats, emit = extname(output).toLowerCase() === '.o' ? 'object' : 'assembly' } = request;
  if (emit === 'problem' && stats !== undefined)
    throw wrongUsage('--emit problem stops before allocation, so there is nothing for --stats to show');
  const input = inputForLlvm(file);
  checkDistinct({ '-o': output, '--stats': stats }, [file, ...request.plugInFiles]);

  const translator = new LlvmTranslator([input], request);
  if (emit === 'problem') return writeOutput(output, printProblems(file, translator.problemsOf(input)));
  const code = emit === 'object' ? translator.translateToObject(input) : translator.translate(input);
  translator.writeReports();
  writeOutput(output, code);
}

export function inputForLlvm(file: string): Input {
  checkNotEmpty(file);
  const input = inputNamed(file);
  if (isIr(input) || isForClang(input)) return input;
  throw new Failure(`${file}: LLVM needs a program, so the name must end in .ll, .c or .cpp`);
}

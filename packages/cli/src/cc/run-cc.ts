import { basename } from 'node:path';
import { faultOfUnknown, type Input, isIr } from '../build/input.js';
import { type CodeGenerator, ObjectMaker } from '../build/objects.js';
import { withPhases } from '../build/phases.js';
import { Translator } from '../build/translator.js';
import { Failure, wrongUsage } from '../failure.js';
import { ALLOCATOR_VIA_LLVM } from '../llvm/names.js';
import { checkDistinct } from '../system/distinct-outputs.js';
import { checkInput, STANDARD_STREAM } from '../system/files.js';
import { writeOutput } from '../system/output.js';
import { printAside } from '../system/print.js';
import { expandResponseFiles } from '../system/response-files.js';
import { Scratch } from '../system/scratch.js';
import { asOperand, clang, type Driver, runTool } from '../system/tools.js';
import { answerQuery, banner } from './answer-query.js';
import { link, namedInputs, USUAL_PROGRAM } from './link.js';
import { parseRequest, type Request } from './parse-request.js';
import { dependencyFlags, sideFileFlags, withExtension } from './side-files.js';
import { checkWay } from './via-llvm.js';

/** Does what cc would: clang makes the IR, we make the objects, and the system's driver links. */
export function runCc(words: readonly string[], driver: Driver): Promise<void> {
  return carryOut(parseRequest(expandResponseFiles(words), driver));
}

export async function carryOut(request: Request): Promise<void> {
  if (request.query !== undefined) return answerQuery(request.query, request);
  const inputs = namedInputs(request);
  if (request.assemblerFlags.includes('-v')) {
    printAside(banner(request.target));
    if (inputs.length === 0 && !linksLibraries(request)) return;
  }
  checkInputs(request, inputs);
  checkWay(request, inputs);
  const settings = await withPhases(
    request.via ? { ...request, allocator: request.allocator ?? ALLOCATOR_VIA_LLVM } : request,
  );
  const files = [...inputs.map((input) => input.file), ...settings.plugInFiles];
  checkDistinct({ '-o': outputsOf(request, inputs), '--stats': request.stats }, files);

  const Generator = request.via ? (await import('../llvm/llvm-translator.js')).LlvmTranslator : Translator;
  const translator: CodeGenerator = new Generator(inputs, settings);
  if (request.stage === 'preprocess' || request.stage === 'check') return leaveToClang(request, inputs, translator);
  const scratch = new Scratch();
  try {
    const maker = new ObjectMaker(translator, scratch, request);
    if (request.stage === 'link') await link(request, translator.target, maker, scratch);
    else for (const input of inputs) await compileSeparately(request, input, maker);
    translator.writeReports(printAside);
  } finally {
    scratch.remove();
  }
}

function linksLibraries({ stage, linkLine }: Request): boolean {
  return stage === 'link' && linkLine.some((item) => typeof item === 'string' && /^-(?:l|Wl,|Xlinker)/.test(item));
}

function checkInputs(request: Request, inputs: readonly Input[]): void {
  if (inputs.length === 0 && !linksLibraries(request))
    throw wrongUsage('no input files; `placement cc --help` shows the usage');
  for (const input of inputs) checkFile(request, input);
  const { stage, output } = request;
  const sources = inputs.filter((input) => input.language !== 'object');
  if (output !== undefined && stage !== 'link' && stage !== 'check' && sources.length > 1) {
    throw wrongUsage('with -c, -S or -E, -o names the output of one file; compile each on its own');
  }
}

function checkFile({ stage, machineCodeFlags }: Request, input: Input): void {
  const { file, language } = input;
  if (file !== STANDARD_STREAM) checkInput(file);
  else if (language === 'object' && stage !== 'preprocess') throw wrongUsage('standard input needs -x, as in -x c');
  if (language.endsWith('-header') && stage !== 'preprocess' && stage !== 'check') {
    throw new Failure(`${file}: precompiled headers are not supported; compile the files that include it`);
  }
  if (isIr(input) && machineCodeFlags.length > 0) {
    throw new Failure(`${file}: ${machineCodeFlags[0]} is not supported for IR, as it is clang that applies it, to C`);
  }
  const fault = stage === 'link' || file === STANDARD_STREAM ? undefined : faultOfUnknown(input);
  if (fault !== undefined) throw new Failure(`${fault}; or name its language with -x`);
}

/** Preprocessing and checking make no code. */
function leaveToClang(request: Request, inputs: readonly Input[], translator: CodeGenerator): void {
  const unsuited = inputs.find(isIr);
  if (unsuited !== undefined)
    throw new Failure(`${unsuited.file}: only C, C++ and assembly can be preprocessed; use -S or -c`);
  const { stage, output, dependencyOptions } = request;
  const keepsOutput = stage === 'preprocess' && output !== undefined;
  const texts = inputs.map((input) => {
    const sideRule = dependencyFlags(request, input);
    const words = [
      ...translator.clangFlags,
      ...(sideRule.length > 0 ? sideRule : dependencyOptions.flat()),
      stage === 'check' ? '-fsyntax-only' : '-E',
      ...['-x', input.language === 'object' ? 'none' : input.language, asOperand(input.file)],
    ];
    // Given `-o`, a clang that fails would delete the file that was there.
    return runTool(clang(), words, { stdio: ['inherit', keepsOutput ? 'pipe' : 'inherit', 'inherit'] });
  });
  if (keepsOutput) writeOutput(output, Buffer.concat(texts));
}

function outputsOf(request: Request, inputs: readonly Input[]): string[] {
  const { stage, output } = request;
  if (output !== undefined || stage === 'link') return [output ?? USUAL_PROGRAM];
  if (stage !== 'object' && stage !== 'assembly') return [];
  return inputs.flatMap((input) => separateOutputOf(request, input) ?? []);
}

/** Under `-c` or `-S`. An input that is past that stage has none. */
function separateOutputOf({ stage, output }: Request, { file, language }: Input): string | undefined {
  if (language === 'object' || (language === 'assembler' && stage === 'assembly')) return undefined;
  return output ?? withExtension(basename(file), stage === 'object' ? '.o' : '.s');
}

async function compileSeparately(request: Request, input: Input, maker: ObjectMaker): Promise<void> {
  const wantsObject = request.stage === 'object';
  const output = separateOutputOf(request, input);
  if (output === undefined)
    return console.error(`${input.file}: warning: this file is not used with ${wantsObject ? '-c' : '-S'}`);
  const flags = sideFileFlags(request, input);
  writeOutput(output, wantsObject ? await maker.bytesOf(input, flags) : await maker.assemblyOf(input, flags));
}

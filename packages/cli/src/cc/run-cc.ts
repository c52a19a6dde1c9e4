import { existsSync, readFileSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { type Input, isIr } from '../build/input.js';
import { ObjectMaker } from '../build/objects.js';
import { withPhases } from '../build/phases.js';
import { Translator } from '../build/translator.js';
import { Failure, wrongUsage } from '../failure.js';
import { checkDistinct, checkInput, Scratch, STANDARD_STREAM, writeOutput } from '../system/files.js';
import { print, printAside } from '../system/print.js';
import { asOperand, clang, hostTarget, runTool, systemDriver } from '../system/tools.js';
import { version } from '../version.js';
import { CC_HELP } from './help.js';
import { parseRequest, type Request } from './parse-request.js';
import { expandResponseFiles } from './response-files.js';

/** Does what cc would: clang makes the IR, we make the code, and the system's driver assembles and links. */
export async function runCc(words: readonly string[]): Promise<void> {
  const request = parseRequest(expandResponseFiles(words));
  const inputs = request.linkLine.filter((item) => typeof item !== 'string');
  const query = request.query ?? (inputs.length === 0 && request.clangFlags.includes('-v') ? '--version' : undefined);
  if (query !== undefined) return answer(query, request);
  checkFiles(request, inputs);
  if (!inputs.some(needsClang)) checkUnusedFlags(request);
  const settings = await withPhases(request);
  const files = [...inputs.map((input) => input.file), ...settings.plugInFiles];
  for (const name of [request.output, request.stats]) if (name !== undefined) checkDistinct(name, files);

  const translator = new Translator(inputs, settings);
  if (request.stage === 'preprocess' || request.stage === 'check') return leaveToClang(request, inputs, translator);
  const scratch = new Scratch();
  try {
    const maker = new ObjectMaker(translator, scratch, request.assemblerFlags);
    if (request.stage === 'link') await link(request, maker);
    else for (const input of inputs) await compileSeparately(request, input, maker);
    translator.writeReports(printAside);
  } finally {
    scratch.remove();
  }
}

function answer(query: string, request: Request): void {
  if (query === '--help') print(CC_HELP);
  else if (query === '--version') print(`placement cc ${version()}\n`);
  else if (/version|resource-dir/.test(query)) runTool(clang(), [query]);
  else runTool(systemDriver(request.target ?? hostTarget()), [query]);
}

function checkFiles({ stage, output, linkLine }: Request, inputs: readonly Input[]): void {
  const linksLibraries =
    stage === 'link' && linkLine.some((item) => typeof item === 'string' && /^-(?:l|Wl,)/.test(item));
  if (inputs.length === 0 && !linksLibraries) throw wrongUsage('no input files; `placement cc --help` shows the usage');
  for (const { file, language } of inputs) {
    if (file !== STANDARD_STREAM) checkInput(file);
    else if (language === 'object' && stage !== 'preprocess') throw wrongUsage('standard input needs -x, as in -x c');
    if (language === 'c-header' && stage !== 'preprocess' && stage !== 'check') {
      throw new Failure(`${file}: precompiled headers are not supported; compile the files that include it`);
    }
  }
  const sources = inputs.filter((input) => input.language !== 'object');
  if (output !== undefined && stage !== 'link' && stage !== 'check' && sources.length > 1) {
    throw wrongUsage('with -c, -S or -E, -o names the output of one file; compile each on its own');
  }
}

function needsClang(input: Input): boolean {
  return input.language !== 'object' && input.language !== 'assembler' && !isIr(input);
}

/** Builds hand their C flags to the link too. Any other flag that no tool will see is a mistake. */
function checkUnusedFlags({ stage, clangFlags }: Request): void {
  const stray = clangFlags.find((flag) => /^-(?![fWmIDUiXQwvp]|std|ansi|undef|nostd|-std|-param|-sysroot)/.test(flag));
  if (stray !== undefined && stage === 'link')
    throw wrongUsage(`unknown option ${stray}; give a linker option by -Wl,`);
}

/** Preprocessing and checking make no code. */
function leaveToClang(request: Request, inputs: readonly Input[], translator: Translator): void {
  const unsuited = inputs.find(isIr);
  if (unsuited !== undefined)
    throw new Failure(`${unsuited.file}: only C and assembly can be preprocessed; use -S or -c`);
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
  if (keepsOutput) writeOutput(output, texts.join(''));
}

async function compileSeparately(request: Request, input: Input, maker: ObjectMaker): Promise<void> {
  const wantsObject = request.stage === 'object';
  if (input.language === 'object' || (input.language === 'assembler' && !wantsObject)) {
    console.error(`${input.file}: warning: this file is not used with ${wantsObject ? '-c' : '-S'}`);
    return;
  }
  const output = request.output ?? withExtension(basename(input.file), wantsObject ? '.o' : '.s');
  const flags = dependencyFlags(request, input);
  writeOutput(
    output,
    wantsObject ? readFileSync(await maker.objectOf(input, flags)) : await maker.assemblyOf(input, flags),
  );
}

async function link(request: Request, maker: ObjectMaker): Promise<void> {
  const words: string[] = [];
  for (const item of request.linkLine) {
    words.push(typeof item === 'string' ? item : await maker.objectOf(item, dependencyFlags(request, item)));
  }
  const linked = maker.link(words);
  // A linker that was only asked for its version writes nothing.
  if (existsSync(linked))
    writeOutput(request.output ?? 'a.out', readFileSync(linked), { executable: !words.includes('-r') });
}

/** clang never sees the real output, so it is told the rule's target and the file's name, as cc would choose them. */
function dependencyFlags({ dependencyOptions, output }: Request, input: Input): string[] {
  const has = (...flags: string[]) => dependencyOptions.some(([flag]) => flags.includes(flag));
  if (!has('-MD', '-MMD')) return [];
  const target = output ?? withExtension(basename(input.file), '.o');
  return [
    ...dependencyOptions.flat(),
    ...(has('-MF') ? [] : ['-MF', withExtension(target, '.d')]),
    ...(has('-MT', '-MQ') ? [] : ['-MQ', target]),
  ];
}

function withExtension(file: string, extension: string): string {
  return `${file.slice(0, file.length - extname(file).length)}${extension}`;
}

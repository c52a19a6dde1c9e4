import { extname } from 'node:path';
import type { Source } from '@placement/ir';
import { Failure } from '../failure.js';
import { checkInput, isFile, readInput, readStart, STANDARD_STREAM } from '../system/files.js';

/** What `-x` may name. An `object` is anything for the linker. */
export const LANGUAGES = [
  ...(['c', 'cpp-output', 'c-header', 'c++', 'c++-cpp-output', 'c++-header'] as const),
  ...(['assembler', 'assembler-with-cpp', 'ir', 'pir'] as const),
];
export type Language = (typeof LANGUAGES)[number] | 'object';

export interface Input {
  readonly file: string;
  readonly language: Language;
}

const LANGUAGE_BY_EXTENSION = new Map<string, Language>([
  ['.c', 'c'],
  ['.i', 'cpp-output'],
  ['.h', 'c-header'],
  ...['.C', '.cc', '.cp', '.cpp', '.cxx', '.c++'].map((extension) => [extension, 'c++'] as const),
  ['.ii', 'c++-cpp-output'],
  ...['.H', '.hh', '.hpp', '.hxx'].map((extension) => [extension, 'c++-header'] as const),
  ['.s', 'assembler'],
  ['.S', 'assembler-with-cpp'],
  ['.sx', 'assembler-with-cpp'],
  ['.ll', 'ir'],
  ['.bc', 'ir'],
  ['.pir', 'pir'],
]);
const OTHER_LANGUAGES = /^\.(?:cppm|ixx|m|mi|mm|cu|cl|hip|f|for|f\d\d)$/i;
const LINKER_NAMES = /\.(?:o|a|so(?:\.\d+)*|lds?)$/i;
const LINKER_MAGIC = ['\x7fELF', '!<arch>', '!<thin>'];
const BITCODE_MAGIC = ['4243c0de', 'dec0170b'];

export function inputNamed(file: string): Input {
  const extension = extname(file);
  if (OTHER_LANGUAGES.test(extension)) {
    throw new Failure(
      `${file}: the language of ${extension} files is not supported; give C, C++, LLVM IR (.ll) or .pir`,
    );
  }
  const language = LANGUAGE_BY_EXTENSION.get(extension) ?? LANGUAGE_BY_EXTENSION.get(extension.toLowerCase());
  return { file, language: language ?? 'object' };
}

/** Why a file whose name says nothing is no input for the linker either, which would read it as a script. */
export function faultOfUnknown({ file, language }: Input): string | undefined {
  if (language !== 'object' || LINKER_NAMES.test(file) || !isFile(file)) return undefined;
  const start = readStart(file);
  if (LINKER_MAGIC.some((magic) => start.startsWith(magic))) return undefined;
  const endings = '.c, .cpp, .i, .ll, .pir, .s or .S, or for a linker script in .ld';
  return `${file}: this is no object or library, so its name must say what it holds: it must end in ${endings}`;
}

export function isIr({ language }: Input): boolean {
  return language === 'ir' || language === 'pir';
}

/** Whether it is C or C++, from which clang makes IR. */
export function isForClang(input: Input): boolean {
  return input.language === 'c' || input.language === 'cpp-output' || isCPlusPlus(input);
}

export function isCPlusPlus({ language }: Input): boolean {
  return language === 'c++' || language === 'c++-cpp-output';
}

/** An empty C file is valid, but only a build system means to compile one. */
export function checkNotEmpty(file: string): void {
  const status = checkInput(file);
  if (status.isFile() && status.size === 0) throw emptyFile(file);
}

export function readSource(name: string): Source {
  const bytes = readInput(name);
  const file = name === STANDARD_STREAM ? '<stdin>' : name;
  if (BITCODE_MAGIC.includes(bytes.toString('hex', 0, 4))) {
    throw new Failure(
      `${file}:1:1: this is LLVM bitcode; make text with \`llvm-dis\`, or with \`clang -S -emit-llvm\``,
    );
  }
  const text = decode(file, bytes);
  if (!/\S/.test(text)) throw emptyFile(file);
  return { file, text };
}

function decode(file: string, bytes: Buffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Failure(`${file}:1:1: this is not UTF-8 text; save it in that encoding`);
  }
}

function emptyFile(file: string): Failure {
  return new Failure(`${file}:1:1: this file is empty; check that the step that writes it has finished`);
}

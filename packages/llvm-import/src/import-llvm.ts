/**
 * Reads clang's textual LLVM IR in one pass, and writes the portable IR as it goes.
 *
 * The portable IR has scalars only, so each LLVM value is held as the list of its scalar parts:
 *
 *     %sum = fadd <2 x float> %a, %b          sum[0] = fadd a[0], b[0]
 *     %y = extractelement %sum, i64 1    →    sum[1] = fadd a[1], b[1]
 *     store float %y, ptr %p                  store sum[1] at p
 *
 * Whatever only moves parts about, as `extractelement` does here, renames them and costs no instruction.
 */
import { ModuleError, type Module, type ModuleSymbol } from '@placement/ir';
import { readDeclaration, readDefinition } from './function/functions.js';
import { DATA_LAYOUT, partsOfLayout } from './lists/data-layout.js';
import { readGlobal } from './module/globals.js';
import { associate, markForSanitiser, readModuleFlags } from './module/module-metadata.js';
import { ModuleReader } from './module/module-reader.js';
import { checkRequest, type ImportRequest } from './request.js';
import { Token } from './syntax/scanner.js';

const HOW_TO_MAKE_TEXT = 'make LLVM IR text with `clang -S -emit-llvm`';

/** Throws a `ModuleError`, with the place, for text that is malformed or that uses what is not supported. */
export function importLlvm(request: ImportRequest): Module {
  checkRequest(request);
  const source = { file: request.file, text: request.text };
  if (/^BC[^\t\n\r -~]/.test(source.text)) {
    throw new ModuleError(source, 0, `this is LLVM bitcode: convert it with \`llvm-dis\`, or ${HOW_TO_MAKE_TEXT}`);
  }
  const reader = new ModuleReader(source, new Set(request.ignoreAttributes));
  const scanner = reader.scanner;
  if (scanner.at(Token.End)) throw scanner.error(`the file is empty: ${HOW_TO_MAKE_TEXT}`, 0);
  try {
    while (!scanner.at(Token.End)) readTopLevel(reader);
    return finish(reader);
  } catch (error) {
    // Each of a long chain of named types may be shallow as written, and only their sum too deep for the stack.
    throw error instanceof RangeError ? scanner.error('this is nested too deeply or is too large') : error;
  }
}

function finish(reader: ModuleReader): Module {
  const { scanner, target, annotations } = reader;
  for (const [definition, node] of reader.sanitiserMarks) markForSanitiser(reader, definition, node);
  for (const [definition, node] of reader.associations) associate(reader, definition, node);
  const symbols = reader.symbols.finish();
  reader.comdats.finish();
  annotations.finish(symbols);
  const flags = readModuleFlags(reader);
  const module: Module = { source: scanner.source, target, symbols, ...reader.specialGlobals.finish() };
  if (!flags.has('PIE Level') && symbols.some(isExportedYetLocal)) module.shared = true;
  if (flags.has('RtLibUseGOT')) module.noPlt = true;
  const debug = reader.debug.finish(symbols);
  return debug === undefined ? module : { ...module, debug };
}

/** Only such a symbol is reached differently in a shared object. */
function isExportedYetLocal({ linkage, visibility, preemptible }: ModuleSymbol): boolean {
  return !preemptible && visibility === 'default' && linkage !== 'internal' && linkage !== 'private';
}

function readTopLevel(reader: ModuleReader): void {
  const scanner = reader.scanner;
  if (scanner.at(Token.Metadata)) reader.annotations.readMetadata(reader.debug.metadata);
  else if (scanner.at(Token.Global)) readGlobal(reader);
  else if (scanner.at(Token.Local)) reader.types.skipDefinition();
  else if (scanner.word === 'define') readDefinition(reader);
  else if (scanner.word === 'declare') readDeclaration(reader);
  else if (scanner.acceptWord('attributes')) reader.annotations.readGroup();
  else if (scanner.acceptWord('target')) readTarget(reader);
  else if (scanner.acceptWord('module')) readModuleAssembly(reader);
  else if (scanner.word.startsWith('$')) reader.comdats.readDefinition();
  else if (scanner.word === 'source_filename') scanner.skipLine();
  else throw scanner.expected('a function, a global, a type, attributes or metadata');
}

function readTarget(reader: ModuleReader): void {
  const scanner = reader.scanner;
  const isLayout = scanner.acceptWord('datalayout');
  if (!isLayout) scanner.expectWord('triple');
  scanner.expect(Token.Equals);
  const start = scanner.start;
  const text = scanner.readString();
  if (isLayout) {
    const parts = partsOfLayout(text);
    for (const part of parts) DATA_LAYOUT.admit(scanner, part, '', start);
    if (parts.length > 0) reader.types.wideIntegerAlign = parts.includes('i128:128') ? 16 : 8;
    return;
  }
  const architecture = /^(x86_64|aarch64)-(?:\w+-)?linux(?:-gnu|-musl)?$/.exec(text)?.[1];
  if (architecture !== 'x86_64' && architecture !== 'aarch64') {
    throw scanner.error(`target ${text} is not supported: use x86_64-linux-gnu or aarch64-linux-gnu`, start);
  }
  reader.target = architecture;
}

function readModuleAssembly({ scanner }: ModuleReader): void {
  const start = scanner.start;
  scanner.expectWord('asm');
  if (scanner.readString().trim() !== '') throw scanner.error('inline assembly (`module asm`) is not supported', start);
}

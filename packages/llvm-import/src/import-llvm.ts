/**
 * Reads clang's textual LLVM IR: at once all that is outside the functions' bodies, and a body when it is asked for.
 *
 * The portable IR has no structs or arrays as values, so each LLVM value is held as the list of its scalars and vectors:
 *
 *     %pair = load { i32, float }, ptr %p       pair[0] = load p
 *     %y = extractvalue { ... } %pair, 1   →    pair[1] = load p + 4
 *     store float %y, ptr %q                    store pair[1] at q
 *
 * Whatever only moves parts about, as `extractvalue` does here, renames them and costs no instruction.
 */
import { ModuleError, toModule, type Module, type SsaModule } from '@placement/ir';
import { compileUnitsOf, DebugReader } from './debug/debug-reader.js';
import { Bodies } from './function/bodies.js';
import { readDeclaration, readDefinition } from './function/header.js';
import { DATA_LAYOUT, partsOfLayout } from './lists/data-layout.js';
import { readGlobal } from './module/globals.js';
import { honourModuleFlags } from './module/honour-flags.js';
import { defineIndirectFunctions } from './module/indirect-functions.js';
import { associate, markForSanitiser, readModuleFlags } from './module/module-metadata.js';
import { ModuleReader } from './module/module-reader.js';
import { checkRequest, type ImportRequest } from './request.js';
import { Scanner, Token } from './syntax/scanner.js';

const HOW_TO_MAKE_TEXT = 'make LLVM IR text with `clang -S -emit-llvm`';

/**
 * Reads the text of LLVM IR into a Module. Throws a `ModuleError`, with the place, for text that is malformed or that
 * uses what is not supported.
 */
export function importLlvm(request: ImportRequest): Module {
  return toModule(readLlvm(request));
}

/**
 * `importLlvm`, into columns, which is quicker to compile. Its `bodyOf` throws for what is wrong in a body, and gives
 * the same in any order of calls.
 */
export function readLlvm(request: ImportRequest): SsaModule {
  checkRequest(request);
  const source = { file: request.file, text: request.text };
  if (/^BC[^\t\n\r -~]/.test(source.text)) {
    throw new ModuleError(source, 0, `this is LLVM bitcode: convert it with \`llvm-dis\`, or ${HOW_TO_MAKE_TEXT}`);
  }
  const scanner = new Scanner(source, new Set(request.ignoreAttributes));
  if (scanner.at(Token.End)) throw scanner.error(`the file is empty: ${HOW_TO_MAKE_TEXT}`, 0);
  const reader = new ModuleReader(scanner);
  const bodies = new Bodies(reader);
  try {
    return withinStack(scanner, () => {
      while (!scanner.at(Token.End)) readTopLevel(reader, bodies);
      return finish(reader, bodies);
    });
  } catch (error) {
    // A fault in a body stands earlier, and may be the cause: a missing brace, say.
    withinStack(scanner, () => bodies.checkAll());
    throw error;
  }
}

/** Each of a long chain of named types may be shallow as written, and only their sum too deep for the stack. */
function withinStack<Result>(scanner: Scanner, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof RangeError ? scanner.error('this is nested too deeply or is too large') : error;
  }
}

function finish(reader: ModuleReader, bodies: Bodies): SsaModule {
  const { scanner, target, metadata } = reader;
  bodies.findLibraryCalls();
  for (const [definition, node] of reader.sanitiserMarks) markForSanitiser(reader, definition, node);
  for (const [definition, node] of reader.associations) associate(reader, definition, node);
  const symbols = reader.symbols.finish();
  bodies.runLateChecks(reader.symbols.lateChecks);
  const flags = readModuleFlags(reader);
  reader.annotations.finish(flags);
  const bodyOf: SsaModule['bodyOf'] = (header) => withinStack(scanner, () => bodies.read(header));
  const module: SsaModule = { source: scanner.source, target, symbols, ...reader.specialGlobals.finish(), bodyOf };
  honourModuleFlags(module, flags);
  if (reader.indirectFunctions.size > 0)
    reader.assembly.push(defineIndirectFunctions(scanner, symbols, reader.indirectFunctions));
  if (reader.assembly.some((line) => line.trim() !== '')) module.assembly = [reader.assembly.join('\n')];
  const units = compileUnitsOf(metadata);
  if (units.length === 0) return module;
  const debug = new DebugReader(metadata, units, symbols);
  bodies.describeAll(debug);
  return { ...module, debug: debug.finish(reader.describedGlobals) };
}

function readTopLevel(reader: ModuleReader, bodies: Bodies): void {
  const scanner = reader.scanner;
  if (scanner.at(Token.Metadata)) reader.annotations.readMetadata(reader.metadata);
  else if (scanner.at(Token.Global)) readGlobal(reader);
  else if (scanner.at(Token.Local)) {
    // No earlier body may use the type.
    bodies.checkAll();
    reader.types.skipDefinition();
  } else if (scanner.word === 'define') {
    const body = readDefinition(reader);
    if (body !== undefined) bodies.skip(body);
  } else if (scanner.word === 'declare') readDeclaration(reader);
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

function readModuleAssembly({ scanner, assembly }: ModuleReader): void {
  scanner.expectWord('asm');
  // rustc puts this line before its text. GNU's assembler takes bare registers only if it is told to.
  assembly.push(scanner.readString().replace(/^\.intel_syntax$/, '$& noprefix'));
}

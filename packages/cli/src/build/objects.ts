/** From any input to an object. What only an assembler can read goes to the system's compiler driver. */
import { readFileSync } from 'node:fs';
import { parse } from 'node:path';
import { type ElfObject, piecesOf } from '@placement/elf';
import type { TargetName } from '@placement/ir';
import { writeOutput } from '../system/output.js';
import type { Scratch } from '../system/scratch.js';
import { asOperand, clang, runTool, systemDriver } from '../system/tools.js';
import { type Input, isForClang, isIr } from './input.js';

type Assembly = readonly string[] | Buffer;

/** Makes the code of C, C++ and IR: Placement's own back end, or LLVM's around our allocator. */
export interface CodeGenerator {
  readonly target: TargetName;
  /** The flags for any run of clang. */
  readonly clangFlags: readonly string[];
  translate(input: Input, sideFileFlags: readonly string[]): Assembly | Promise<Assembly>;
  /** Gives assembly only if the code needs an assembler. */
  encode?(input: Input, sideFileFlags: readonly string[]): Promise<ElfObject | readonly string[]>;
  /** For one that never does. */
  translateToObject?(input: Input, sideFileFlags: readonly string[]): Buffer;
  writeReports(printHomes: (table: string) => void): void;
}

export interface AssemblerSettings {
  readonly assemblerFlags?: readonly string[];
  /** For the user's assembly alone, such as where `.include` looks. */
  readonly assemblySourceFlags?: readonly string[];
  readonly debugInfo?: boolean;
}

/** These ask nothing of an object that ours lack. */
const NEEDLESS = /^(?:-v|-Wa,--noexecstack|-Xassembler|--noexecstack)$/;

export class ObjectMaker {
  /** Linker flags for what the code made so far calls, beyond libc and the compiler's own support. */
  readonly libraries = new Set<string>();

  constructor(
    private readonly translator: CodeGenerator,
    private readonly scratch: Scratch,
    private readonly settings: AssemblerSettings,
  ) {}

  /** The assembly for any input that isn't assembly or an object already. */
  async assemblyOf(input: Input, sideFileFlags: readonly string[]): Promise<Assembly> {
    const { file, language } = input;
    if (language !== 'assembler-with-cpp') return this.translator.translate(input, sideFileFlags);
    const words = [...this.translator.clangFlags, ...sideFileFlags, '-E', '-x', language, asOperand(file)];
    return runTool(clang(), words, { stdio: ['inherit', 'pipe', 'inherit'] });
  }

  /** Gives the object's path. */
  async objectOf(input: Input, sideFileFlags: readonly string[] = []): Promise<string> {
    if (input.language === 'object') return asOperand(input.file);
    const made = await this.make(input, sideFileFlags);
    if (typeof made === 'string') return made;
    const object = this.scratch.pathFor(`${parse(input.file).name}.o`);
    writeOutput(object, made);
    return object;
  }

  /** The object's file, in pieces. */
  async bytesOf(input: Input, sideFileFlags: readonly string[] = []): Promise<readonly Uint8Array[]> {
    const made = await this.make(input, sideFileFlags);
    return typeof made === 'string' ? [readFileSync(made)] : made;
  }

  /** Gives the bytes, or the path at which the assembler has left them. */
  private async make(input: Input, sideFileFlags: readonly string[]): Promise<readonly Uint8Array[] | string> {
    const { translator, settings } = this;
    if (input.language === 'assembler') return this.assemble(input, asOperand(input.file));
    const isCompiled = isIr(input) || isForClang(input);
    if (isCompiled && translator.translateToObject) return [translator.translateToObject(input, sideFileFlags)];
    const mayEncode = isCompiled && (settings.assemblerFlags ?? []).every((flag) => NEEDLESS.test(flag));
    const code = await (mayEncode && translator.encode
      ? translator.encode(input, sideFileFlags)
      : this.assemblyOf(input, sideFileFlags));
    if ('symbols' in code) {
      if (code.symbols.some(({ name }) => name.startsWith('__atomic_'))) this.libraries.add('-latomic');
      return piecesOf(code);
    }
    if ((Buffer.isBuffer(code) ? [code] : code).some((chunk) => chunk.includes('__atomic_')))
      this.libraries.add('-latomic');
    const source = this.scratch.pathFor(`${parse(input.file).name}.s`);
    writeOutput(source, code);
    return this.assemble(input, source);
  }

  private assemble(input: Input, source: string): string {
    const object = this.scratch.pathFor(`${parse(input.file).name}.o`);
    runTool(systemDriver(this.translator.target), [
      ...this.flagsFor(input),
      '-c',
      '-x',
      'assembler',
      source,
      '-o',
      object,
    ]);
    return object;
  }

  /** Our own assembly brings its debug information with it. */
  private flagsFor({ language }: Input): readonly string[] {
    const { assemblerFlags = [], assemblySourceFlags = [], debugInfo } = this.settings;
    if (!language.startsWith('assembler')) return assemblerFlags;
    return [...(debugInfo ? ['-g'] : []), ...assemblySourceFlags, ...assemblerFlags];
  }
}

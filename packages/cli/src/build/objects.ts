/** From assembly to objects, by the system's compiler driver. */
import { parse } from 'node:path';
import type { TargetName } from '@placement/ir';
import { writeOutput } from '../system/files.js';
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
  /** For one that needs no assembler. */
  translateToObject?(input: Input, sideFileFlags: readonly string[]): Buffer;
  writeReports(printHomes: (table: string) => void): void;
}

export interface AssemblerSettings {
  readonly assemblerFlags?: readonly string[];
  /** For the user's assembly alone, such as where `.include` looks. */
  readonly assemblySourceFlags?: readonly string[];
  readonly debugInfo?: boolean;
}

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
    const { name } = parse(input.file);
    const object = this.scratch.pathFor(`${name}.o`);
    if (this.translator.translateToObject !== undefined && (isIr(input) || isForClang(input))) {
      writeOutput(object, this.translator.translateToObject(input, sideFileFlags));
      return object;
    }
    let source = asOperand(input.file);
    if (input.language !== 'assembler') {
      const assembly = await this.assemblyOf(input, sideFileFlags);
      const chunks = Buffer.isBuffer(assembly) ? [assembly] : assembly;
      if (chunks.some((chunk) => chunk.includes('__atomic_'))) this.libraries.add('-latomic');
      source = this.scratch.pathFor(`${name}.s`);
      writeOutput(source, assembly);
    }
    const words = [...this.flagsFor(input), '-c', '-x', 'assembler', source, '-o', object];
    runTool(systemDriver(this.translator.target), words);
    return object;
  }

  /** Our own assembly brings its debug information with it. */
  private flagsFor({ language }: Input): readonly string[] {
    const { assemblerFlags = [], assemblySourceFlags = [], debugInfo } = this.settings;
    if (!language.startsWith('assembler')) return assemblerFlags;
    return [...(debugInfo ? ['-g'] : []), ...assemblySourceFlags, ...assemblerFlags];
  }
}
